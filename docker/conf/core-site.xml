<?xml version="1.0"?>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property><name>fs.defaultFS</name><value>hdfs://master:8020</value></property>

  <!-- The daemons start together, so each must notice soon that another is up. -->
  <property><name>ipc.client.connect.retry.interval</name><value>200</value></property>
  <property><name>ipc.client.connect.max.retries</name><value>50</value></property>

  <xi:include href="kerberos-site.xml"><xi:fallback/></xi:include>
</configuration>
