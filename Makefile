# Gradle does the work and calls cargo. This file only finds a Gradle.

GRADLE_VERSION := 9.3.1
CONDA_GRADLE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/nd4j-rust/gradle-$(GRADLE_VERSION)

ifneq ($(shell command -v gradle),)
  GRADLE := gradle
else ifneq ($(shell command -v micromamba),)
  GRADLE := $(CONDA_GRADLE)/bin/gradle
  FETCH := $(GRADLE)
else
  GRADLE := ./gradlew
endif
RUN := $(GRADLE) --console=plain

.PHONY: demo poisson test spark dist install release test-release bench speed-up chart test-asan test-neon test-avx512 ops-page ptx stand-in gpu-bundle format lock clean

demo: $(FETCH)
	@$(RUN) --quiet :digits:run

poisson: $(FETCH)
	@$(RUN) --quiet :poisson:run

test: $(FETCH)
	$(RUN) --parallel --max-workers=2 check

spark: $(FETCH)
	@$(RUN) --quiet :spark:cluster

dist: $(FETCH)
	$(RUN) dist

install: $(FETCH)
	$(RUN) publishToMavenLocal

# For example: make release PLATFORMS='linux-x86_64 mac-aarch64'
release: $(FETCH)
	$(RUN) -Pplatforms='$(or $(PLATFORMS),all)' release

# Uses what `make release` has published, as programs outside this checkout would.
test-release: $(FETCH)
	GRADLE='$(if $(filter ./%,$(GRADLE)),$(abspath $(GRADLE)),$(GRADLE))' tests/consumer/run $(CHECKS)

bench: $(FETCH)
	tests/benchmarks/with-peers $(RUN) -Pchart cargoBench :benchmarks:run :benchmarks:speedUp :benchmarks:startUp :benchmarks:threads :benchmarks:fusion :benchmarks:vectorMath

# For example: make speed-up CASES='level1-small blas-small/32' RUNS=3, or CASES=convolution STOCK=onednn-avx2
speed-up: $(FETCH)
	@tests/benchmarks/with-peers $(RUN) --quiet :benchmarks:speedUp -Pruns=$(or $(RUNS),1) $(if $(STOCK),-PstockBuild=-$(STOCK)) $(if $(CASES),--args='$(CASES)')

# Times only the whole programs, and redraws docs/speed-ups.svg.
chart: $(FETCH)
	@tests/benchmarks/with-peers $(RUN) --quiet -Pchart :benchmarks:speedUp --args='networks samediff workloads'

test-asan: $(FETCH)
	$(RUN) :boundary:asanTest

test-neon:
	tests/emulated/neon

test-avx512:
	tests/emulated/avx512

ops-page: $(FETCH)
	$(RUN) :differential:test --tests '*OpsPageTest' -Dnd4jrust.rewrite=true

ptx: $(FETCH)
	$(RUN) ptx

stand-in: $(FETCH)
	$(RUN) standIn

gpu-bundle: $(FETCH)
	$(RUN) :bundle:gpuBundle

format: $(FETCH)
	$(RUN) cargoFormat spotlessApply pythonFormat standInFormat

lock: $(FETCH)
	$(RUN) --quiet --write-locks buildEnvironment lock >/dev/null

clean: $(FETCH)
	$(RUN) clean
	cargo clean

$(CONDA_GRADLE)/bin/gradle:
	micromamba create --yes --quiet --no-deps -p $(CONDA_GRADLE) -c conda-forge gradle=$(GRADLE_VERSION)
