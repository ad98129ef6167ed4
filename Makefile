# Each target installs and starts what it needs. To use a cluster of your own, and not the local one:
#   make run CLUSTER=path/to/kubeconfig IMAGE=registry/dba-operator:tag
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory
LOCAL := .local$(addprefix /,$(filter-out default,$(LOCALCLUSTER_NAME)))
export PATH := $(CURDIR)/.venv/bin:$(CURDIR)/$(LOCAL)/bin:$(PATH)

ifdef CLUSTER
ON_CLUSTER := KUBECONFIG='$(abspath $(CLUSTER))' RELATED_IMAGE_OPERATOR='$(IMAGE)'
CHOSEN := --ignore=tests/localcluster -m 'cluster and not disruptive and not local and not long'
else
CHOSEN := -m 'cluster and not long'
ON_CLUSTER := set -a; . $(LOCAL)/env; set +a;
endif

# For a cluster that has mariadb-operator, set this to nothing.
INSTALL_FLAGS ?= --mariadb-operator-api

step = @printf '\n== %s (%s)\n' '$(1)' "$$(date +%T)"

.PHONY: help run test lint unit scenarios chaos bench generate release down deploy cluster venv

help:
	@sed -nE 's/^([a-z]+):.*## (.*)/make \1\t\2/p' Makefile | expand -t 17

run: deploy ## Start the cluster and the operator, create a database, write and read a row
	$(call step,Creating a database)
	@$(ON_CLUSTER) examples/tour.sh

# The tests that need no cluster run beside those that do, which mostly wait.
test: lint deploy ## Everything that CI checks
	$(call step,Tests)
	@log=$$(mktemp); nice pytest -m 'not cluster and not long' >"$$log" 2>&1 & unit=$$!; \
	trap 'kill $$unit 2>/dev/null || true; cat "$$log"; rm "$$log"' EXIT; \
	$(ON_CLUSTER) molecule test --scenario-name mysql; pytest $(CHOSEN); wait $$unit

lint: venv ## Linters, types, layers and generated files
	$(call step,Static checks)
	ruff check .
	ruff format --check .
	mypy
	lint-imports --no-logo
	ansible-lint
	find . -name '.?*' -prune -o -name '*.sh' -print0 | xargs -0 shellcheck .ci/run image/*
	python -m operator_py.packaging --check

unit: venv ## The tests that need no cluster
	pytest -m 'not cluster'

scenarios: deploy ## The molecule scenarios
	$(call step,Molecule scenarios)
	@$(ON_CLUSTER) molecule test --all

chaos: deploy ## All scenarios and the long tests, then random faults under a ledger; ARGS=--help lists the options of those
	$(if $(CLUSTER),$(error The faults need the local cluster))
	$(call step,Chaos)
	$(if $(ARGS),,@$(ON_CLUSTER) molecule test --all; pytest -m long)
	@$(ON_CLUSTER) python -m tests.chaos $(ARGS)

bench: deploy ## Measure the figures in docs/performance.md
	$(call step,Benchmarks)
	@$(ON_CLUSTER) python -m benchmarks $(ONLY)

generate: venv ## Write bundle/, monitoring/ and docs/api.md from the code
	python -m operator_py.packaging

release: venv ## Build and push VERSION=1.2.3 with its bundle and catalog
	python -m operator_py.packaging --release='$(VERSION)' $(RELEASE_FLAGS)

deploy: cluster ## Build the operator and run it in the cluster; with RELEASE=COMMIT, that commit's
	$(call step,Deploying the operator)
ifeq ($(origin RELEASE),command line)
	$(if $(CLUSTER),$(error RELEASE needs the local cluster))
	@python -m localcluster install-release '$(RELEASE)' >/dev/null
else
	@$(ON_CLUSTER) dba install $(INSTALL_FLAGS)
endif

down: venv ## Remove the local cluster and its volumes
	@python -m localcluster down

cluster:
ifdef CLUSTER
	$(if $(IMAGE),,$(error With CLUSTER, set IMAGE to an operator image that the cluster can pull))
	@localcluster/bootstrap.sh --venv-only
else
	$(call step,Starting the local cluster)
	@localcluster/bootstrap.sh
	@python -m localcluster up
	@python -m localcluster image >/dev/null
endif

venv:
	@localcluster/bootstrap.sh --venv-only
