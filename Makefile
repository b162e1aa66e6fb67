PYTHON ?= python3
LANE ?= local
BIN := .venv/bin
READY := .venv/.ready
BUILD_APK = $(BIN)/python -m dshm_e2e.android apk $(if $(KEYSTORE),--keystore "$(KEYSTORE)") $(if $(ALIAS),--alias "$(ALIAS)")

.PHONY: apk docs e2e release-report test lint setup lock

e2e: $(READY)
	$(BIN)/dshm-e2e run --lane $(LANE) $(ARGS)

# With KEYSTORE it builds the release as `make apk` does, and runs that file. The runs do not get the password.
release-report: $(READY)
	$(if $(KEYSTORE),apk="$$($(BUILD_APK))" && )env -u DSHM_KEYSTORE_PASSWORD \
		$(BIN)/dshm-e2e release-report --lane $(LANE) $(if $(KEYSTORE),--apk "$$apk") $(ARGS)

test: lint
	$(BIN)/python -m dshm_e2e.android api
	$(BIN)/python -m dshm_e2e.android test
	$(BIN)/pytest -n 2

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 plugin/dshm_plugin
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin plugin/dshm_plugin
	$(BIN)/lint-imports
	$(BIN)/python -m dshm_e2e.android lint
	$(BIN)/python tools/lint_workflows.py

apk: $(READY)
	@$(BUILD_APK)

docs: $(READY)
	$(BIN)/python tools/write_reference.py

setup: $(READY)

# Pins the dependencies of pyproject.toml in requirements.txt, for every platform.
lock:
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate --all-extras --group dev pyproject.toml -o requirements.txt

# The interpreter lives in the user's cache, so a dangling link means that the cache was cleared.
$(READY): pyproject.toml requirements.txt $(if $(realpath $(BIN)/python),,FORCE)
	$(PYTHON) tools/bootstrap.py
	@touch $@

FORCE:
