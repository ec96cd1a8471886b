# The test cluster: see docs/cluster.md.

CLUSTER := docker/cluster
ENGINES := mapreduce tez
# make cluster-test PIG=0.17 AUTHENTICATION=kerberos
PIG := 0.18
AUTHENTICATION := simple
CLUSTER_GRADLE = $(GRADLE) --init-script docker/jars.gradle -Ppig=$(PIG) -Pauthentication=$(AUTHENTICATION) clusterJars

.PHONY: cluster-jars cluster-up cluster-down cluster-test cluster-test-short cluster-suite

cluster-jars:
	$(CLUSTER_GRADLE)

cluster-up: ## starts HDFS and YARN; then: docker/cluster run pig -x tez SCRIPT
	$(CLUSTER_GRADLE) jar
	$(CLUSTER) up

cluster-down: ## stops the cluster and discards its HDFS
	$(CLUSTER) down

cluster-test: ## starts the cluster, runs its tests on MapReduce and Tez, and stops it
	$(CLUSTER_GRADLE) jar testClasses
	$(CLUSTER) with $(MAKE) cluster-suite

cluster-test-short: ## the same with one join on each engine, in at most ten minutes
	$(CLUSTER_GRADLE) jar
	timeout 600 $(CLUSTER) with $(CLUSTER) run docker/tests/register $(ENGINES)

# The tests alone, on a cluster that is up.
cluster-suite:
	$(CLUSTER) run docker/tests/register $(ENGINES)
ifeq ($(AUTHENTICATION),kerberos)
	for engine in $(ENGINES); do \
	  $(CLUSTER) run docker/tests/junit $$engine --select-class pigiron.it.cluster.KerberosTest || exit; done
else
	for engine in $(ENGINES); do $(CLUSTER) run docker/tests/junit $$engine || exit; done
# Only Linux builds a test program that the client host can run.
ifeq ($(shell uname),Linux)
	cargo test --package pigiron-hdfs --test cluster \
	  --config "target.'cfg(unix)'.runner=['$(CURDIR)/$(CLUSTER)', 'run']" -- --ignored --test-threads=1
endif
endif
