# One image for every host. The context is the repository's root, after `make cluster-jars`.
ARG BASE=debian:12-slim
FROM ${BASE}

RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl openjdk-17-jre-headless procps \
    && rm -rf /var/lib/apt/lists/* \
    && ln -s /usr/lib/jvm/java-17-openjdk-* /opt/java

ENV JAVA_HOME=/opt/java \
    HADOOP_HOME=/opt/cluster/lib \
    HADOOP_CONF_DIR=/opt/cluster/conf \
    CLUSTER_DATA=/var/lib/cluster \
    PATH=/opt/cluster/bin:$PATH \
    LANG=C.UTF-8

COPY build/cluster/lib /opt/cluster/lib
COPY docker/conf /opt/cluster/conf
COPY docker/bin /opt/cluster/bin

HEALTHCHECK --interval=3s --timeout=20s --start-period=180s CMD ["node", "healthy"]
CMD ["node", "start"]
