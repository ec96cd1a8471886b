<?xml version="1.0"?>
<configuration>
  <property>
    <name>fs.AbstractFileSystem.file.impl</name>
    <value>pigiron.it.harness.QuickLocalFiles$ForContext</value>
  </property>
</configuration>
