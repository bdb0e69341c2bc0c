# From the project's root: docker build -f deploy/Dockerfile -t turnstone:0.1.0 .
FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY .cargo .cargo
COPY proto proto
COPY crates crates
# Not compiled, but Cargo reads every member of the workspace.
COPY examples/rust examples/rust
COPY tests/stores tests/stores
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    CARGO_PROFILE_RELEASE_STRIP=symbols cargo build --release --locked --features otel --package turnstone \
    && cp target/release/turnstone /turnstone \
    && mkdir /data

FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /turnstone /usr/local/bin/turnstone
COPY LICENSE-APACHE LICENSE-MIT /usr/share/doc/turnstone/
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
ENV TURNSTONE_LISTEN=0.0.0.0:8080 TURNSTONE_DATA_DIR=/data
EXPOSE 8080
ENTRYPOINT ["turnstone"]
CMD ["serve"]
