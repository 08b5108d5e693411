FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/schema.graphql ./
COPY --from=build /app/migrations migrations
COPY --from=build /app/media media
COPY --from=build /app/circuits circuits
COPY --from=build /app/contracts/src contracts/src
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
USER node
# Inside a container, loopback would hide the port from the host. docker-compose.yml publishes it on loopback only.
ENV NODE_ENV=production HOST=0.0.0.0 DATA_DIR=/home/node/data
EXPOSE 4350
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:4350/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/bin/potkeeper.js"]
CMD ["run"]
