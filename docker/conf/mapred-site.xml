<?xml version="1.0"?>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.application.classpath</name><value>$HADOOP_CONF_DIR,$HADOOP_HOME/hadoop/*</value></property>
  <property><name>mapreduce.jobhistory.address</name><value>master:10020</value></property>
  <property><name>mapreduce.jobhistory.webapp.address</name><value>master:19888</value></property>
  <property><name>mapreduce.client.submit.file.replication</name><value>2</value></property>

  <!-- Any user can run a job; the default folders end up under one that only the first user may enter. -->
  <property><name>yarn.app.mapreduce.am.staging-dir</name><value>/user</value></property>
  <property><name>mapreduce.jobhistory.done-dir</name><value>/history-done</value></property>
  <property><name>mapreduce.jobhistory.intermediate-done-dir</name><value>/history-intermediate</value></property>

  <!-- Short waits and a quick start, for tiny jobs. Task JVMs and container sizes keep their defaults. -->
  <property>
    <name>yarn.app.mapreduce.am.command-opts</name>
    <value>-Xmx1024m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xverify:none</value>
  </property>
  <property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>100</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>100</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>100</value></property>

  <xi:include href="kerberos-site.xml"><xi:fallback/></xi:include>
</configuration>
