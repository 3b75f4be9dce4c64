# docs/containers.md says how to use it.
ARG NODE_VERSION=24

FROM node:${NODE_VERSION}-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm run build \
  && npm pack --ignore-scripts --pack-destination /tmp \
  && npm install --global --prefix /opt/millrace --ignore-scripts --no-audit --no-fund /tmp/millrace-*.tgz

FROM node:${NODE_VERSION}-bookworm-slim
COPY --from=build /opt/millrace /opt/millrace
ENV PATH=/opt/millrace/bin:$PATH
# The embedded database lives here, unless DATABASE_URL is set.
RUN install -d -o node -g node -m 0700 /data
VOLUME /data
USER node
WORKDIR /home/node
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8080/readyz').then(({ ok }) => process.exit(ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["millrace"]
CMD ["serve", "--host", "0.0.0.0", "--data", "/data"]
