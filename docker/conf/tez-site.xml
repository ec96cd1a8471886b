<?xml version="1.0"?>
<configuration>
  <property><name>tez.lib.uris</name><value>${fs.defaultFS}/apps/tez</value></property>
  <property><name>tez.use.cluster.hadoop-libs</name><value>true</value></property>

  <!-- Tez's own default. Left unset, Pig would replace it with Hadoop 3's -1. -->
  <property><name>tez.task.resource.memory.mb</name><value>1024</value></property>

  <!-- Without the add-opens, the application master does not start on Java 17. -->
  <property>
    <name>tez.am.launch.cluster-default.cmd-opts</name>
    <value>-Djava.net.preferIPv4Stack=true -XX:+IgnoreUnrecognizedVMOptions --add-opens=java.base/java.lang=ALL-UNNAMED</value>
  </property>

  <!-- Short waits and a quick start, for tiny jobs. Task JVMs and container sizes keep their defaults. -->
  <property>
    <name>tez.am.launch.cmd-opts</name>
    <value>-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xverify:none</value>
  </property>
  <property><name>tez.am.tez-ui.webservice.enable</name><value>false</value></property>
  <property><name>tez.am.am-rm.heartbeat.interval-ms.max</name><value>100</value></property>
  <property><name>tez.am.sleep.time.before.exit.millis</name><value>0</value></property>
  <property><name>tez.task.get-task.sleep.interval-ms.max</name><value>50</value></property>
  <property><name>tez.dag.status.pollinterval-ms</name><value>100</value></property>
</configuration>
