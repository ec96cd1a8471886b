<?xml version="1.0"?>
<configuration>
  <property><name>hadoop.security.authentication</name><value>kerberos</value></property>
  <property><name>dfs.block.access.token.enable</name><value>true</value></property>

  <!-- All daemons have one principal, so the hosts' names do not matter. -->
  <property><name>dfs.namenode.kerberos.principal</name><value>hadoop/cluster@PIGIRON.TEST</value></property>
  <property><name>dfs.namenode.keytab.file</name><value>${env.CLUSTER_DATA}/keytab</value></property>
  <property><name>dfs.datanode.kerberos.principal</name><value>hadoop/cluster@PIGIRON.TEST</value></property>
  <property><name>dfs.datanode.keytab.file</name><value>${env.CLUSTER_DATA}/keytab</value></property>
  <property><name>yarn.resourcemanager.principal</name><value>hadoop/cluster@PIGIRON.TEST</value></property>
  <property><name>yarn.resourcemanager.keytab</name><value>${env.CLUSTER_DATA}/keytab</value></property>
  <property><name>yarn.nodemanager.principal</name><value>hadoop/cluster@PIGIRON.TEST</value></property>
  <property><name>yarn.nodemanager.keytab</name><value>${env.CLUSTER_DATA}/keytab</value></property>
  <property><name>mapreduce.jobhistory.principal</name><value>hadoop/cluster@PIGIRON.TEST</value></property>
  <property><name>mapreduce.jobhistory.keytab</name><value>${env.CLUSTER_DATA}/keytab</value></property>
  <property><name>dfs.web.authentication.kerberos.principal</name><value>HTTP/cluster@PIGIRON.TEST</value></property>

  <!-- Otherwise a DataNode needs jsvc or TLS. -->
  <property><name>ignore.secure.ports.for.testing</name><value>true</value></property>

  <!-- Tasks have tokens and no ticket, but Hadoop still asks for the realm. -->
  <property>
    <name>yarn.nodemanager.admin-env.JAVA_TOOL_OPTIONS</name>
    <value>-Djava.security.krb5.conf=${env.HADOOP_HOME}/kdc/krb5.conf</value>
  </property>

  <!-- There is only one NodeManager, and each file system has one DataNode. -->
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>8192</value></property>
  <property><name>dfs.replication</name><value>1</value></property>
</configuration>
