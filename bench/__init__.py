"""Times Pig scripts on stock Pig and with Pigiron, and checks that their rows agree."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
