# The catalog's image. Its context is this folder, where `make release` writes dba-operator/.
ARG OPM_IMAGE=quay.io/operator-framework/opm:latest
FROM ${OPM_IMAGE}
LABEL operators.operatorframework.io.index.configs.v1=/configs
COPY dba-operator /configs/dba-operator
# Fails on a catalog that is not valid, and spares every start the work.
RUN ["/bin/opm", "serve", "/configs", "--cache-dir=/tmp/cache", "--cache-only"]
ENTRYPOINT ["/bin/opm"]
CMD ["serve", "/configs", "--cache-dir=/tmp/cache"]
