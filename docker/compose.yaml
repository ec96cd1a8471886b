# Start it with `make cluster-up`. A host's name decides which daemons it runs.
x-host: &host
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  # The hosts keep their data in folders of one volume, which also carries the requests of `fault`.
  volumes:
    - data:/var/lib/cluster

services:
  master:
    <<: *host
    hostname: master
    ports:
      - 127.0.0.1:8088:8088 # ResourceManager
      - 127.0.0.1:19888:19888 # JobHistoryServer
  worker1:
    <<: *host
    hostname: worker1
  worker2:
    <<: *host
    hostname: worker2
  client:
    <<: *host
    hostname: client
    depends_on:
      master: { condition: service_healthy }
      worker1: { condition: service_healthy }
      worker2: { condition: service_healthy }
    # The repository has the same path as outside, so that paths in commands hold.
    working_dir: ${PIGIRON_ROOT:-/pigiron}
    volumes:
      - data:/var/lib/cluster
      - ..:${PIGIRON_ROOT:-/pigiron}:ro

networks:
  default:
    # Reverse look-ups end in the network's name. The default has an underscore, which Hadoop's URIs reject.
    name: ${COMPOSE_PROJECT_NAME:-pigiron}

volumes:
  data:
