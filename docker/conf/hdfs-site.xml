<?xml version="1.0"?>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property><name>dfs.replication</name><value>2</value></property>
  <property><name>dfs.namenode.datanode.registration.ip-hostname-check</name><value>false</value></property>

  <!-- Tests put block boundaries in small files: dfs.blocksize may be any multiple of 512. -->
  <property><name>dfs.namenode.fs-limits.min-block-size</name><value>512</value></property>

  <!-- With one of the two DataNodes stopped, there is no replacement to wait for. -->
  <property><name>dfs.client.block.write.replace-datanode-on-failure.policy</name><value>NEVER</value></property>
  <property><name>dfs.namenode.avoid.write.stale.datanode</name><value>true</value></property>
  <property><name>dfs.namenode.stale.datanode.interval</name><value>5000</value></property>
  <property><name>dfs.namenode.redundancy.considerLoad</name><value>false</value></property>

  <!-- Short waits, for tiny jobs. -->
  <property><name>dfs.heartbeat.interval</name><value>1</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>0</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name><value>10</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.retries</name><value>11</value></property>

  <xi:include href="kerberos-site.xml"><xi:fallback/></xi:include>
</configuration>
