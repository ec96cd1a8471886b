-- IMPORT 'pigiron.pig'; switches the planner on. Pig makes this loader whenever it parses the script, and never runs it.
pigiron_planner = LOAD 'pigiron' USING pigiron.hook.ImportedLoader();
