# Replicas behind HAProxy, at 127.0.0.1:50051 and http://127.0.0.1:8080. For more: docker compose up --scale freecell=4

name: freecell

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  freecell:
    <<: *confined
    build: .
    image: freecell-service
    pull_policy: build
    scale: 2
    user: "10001:10001"
    tmpfs: [/tmp]
    environment:
      FREECELL_HTTP_LISTEN: 0.0.0.0:8080
    # The server sizes itself by these limits: a thread for each CPU, half of the memory for searches.
    cpus: 2
    mem_limit: 2g
    stop_grace_period: 15s
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:9090/ready')
      interval: 5s
      timeout: 3s
      start_period: 2m

  haproxy:
    <<: *confined
    image: haproxy:3.2-alpine  # supported until 2030; the tests run Debian's series, 2.6
    user: haproxy
    mem_limit: 256m
    environment:
      BALANCER_METRICS_LISTEN: ":8405"  # for a Prometheus on this network
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8080:8080"]
    volumes: ["./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    depends_on:
      freecell:
        condition: service_healthy
