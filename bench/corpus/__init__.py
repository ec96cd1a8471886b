"""Scripts as a data team would write them. `generate` writes what they read."""
