<?xml version="1.0"?>
<!-- Points both connectors at the mock, and leaves them no credential or region to look up anywhere else. -->
<configuration>
  <property><name>fs.s3a.endpoint</name><value>http://127.0.0.1:${it.store.port}</value></property>
  <property><name>fs.s3a.endpoint.region</name><value>us-east-1</value></property>
  <property><name>fs.s3a.path.style.access</name><value>true</value></property>
  <property><name>fs.s3a.connection.ssl.enabled</name><value>false</value></property>
  <property>
    <name>fs.s3a.aws.credentials.provider</name>
    <value>org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider</value>
  </property>
  <property><name>fs.s3a.fast.upload.buffer</name><value>array</value></property>
  <property><name>fs.s3a.attempts.maximum</name><value>1</value></property>
  <property><name>fs.s3a.retry.limit</name><value>1</value></property>

  <property><name>fs.gs.storage.root.url</name><value>http://127.0.0.1:${it.store.port}/</value></property>
  <property><name>fs.gs.auth.service.account.enable</name><value>false</value></property>
  <property><name>fs.gs.auth.null.enable</name><value>true</value></property>
  <property><name>fs.gs.http.max.retry</name><value>0</value></property>
  <!-- The mock does not read batches. -->
  <property><name>fs.gs.max.requests.per.batch</name><value>1</value></property>
  <!-- On Tez, Hadoop's default committer for gs:// loses the parts, for stock Pig too. -->
  <property>
    <name>mapreduce.outputcommitter.factory.scheme.gs</name>
    <value>org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory</value>
  </property>
</configuration>
