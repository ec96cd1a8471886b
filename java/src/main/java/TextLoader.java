import pigiron.hook.Hook;

/**
 * Captures {@code USING TextLoader()} to install the planner: Pig looks in the default package
 * before its own.
 */
public class TextLoader extends org.apache.pig.builtin.TextLoader {
  public TextLoader() {
    Hook.install();
  }
}
