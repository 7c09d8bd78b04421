# Builds the stand-ins into the folder OUT, each in a folder of its own for LD_LIBRARY_PATH.
# README.md says what they check.

ifndef OUT
  $(error Name a folder to build into, as in OUT=/tmp/standin)
endif
KERNELS ?= ../../../native/cuda/kernels

FLAGS := -I. -fPIC -fvisibility=hidden -march=native -ffp-contract=off -fno-math-errno -MMD -MP \
  -Wall -Werror
HOST := $(FLAGS) -std=c++20 -Wextra
LINK := -shared -pthread -Wl,-z,defs,-z,nodelete

# -fwhole-program makes a module's names private, so two modules may give one name two meanings.
MODULE = $(FLAGS) -std=c++17 -O1 -fwhole-program -fno-exceptions -Wno-unknown-pragmas \
  -Wno-maybe-uninitialized -include kernel/language.h -DSTANDIN_MODULE='"$*"' -x c++

# These only insert calls, which driver/checks.cpp answers. No sanitizer's library is linked.
CHECKS := -fsanitize=kernel-address,alignment,bounds -fno-sanitize-recover=all \
  --param asan-instrumentation-with-call-threshold=0 --param asan-stack=0 --param asan-globals=0

objects = $(patsubst %,$(OUT)/objects/%.o,$(1))
MODULES := $(basename $(notdir $(wildcard $(KERNELS)/*.cu)))
DRIVER := $(addprefix driver/,arena call copies devices errors memory modules settings streams)

.PHONY: all driver cublas tsan
all: driver cublas tsan
driver: $(OUT)/driver/libcuda.so
cublas: $(OUT)/cublas/libcublas.so
tsan: $(OUT)/tsan/libcuda.so

$(OUT)/driver/libcuda.so: \
  $(call objects,$(MODULES:%=checked/%) $(DRIVER) driver/checks driver/fibers)
	@mkdir -p $(@D)
	$(CXX) $(LINK) -Wl,-soname,libcuda.so $^ -o $@

$(OUT)/tsan/libcuda.so: $(call objects,$(MODULES:%=raced/%) $(DRIVER) driver/threads)
	@mkdir -p $(@D)
	$(CXX) $(LINK) -Wl,-soname,libcuda.so -fsanitize=thread $^ -o $@

$(OUT)/cublas/libcublas.so: $(call objects,cublas/calls cublas/product) | $(OUT)/driver/libcuda.so
	@mkdir -p $(@D)
	$(CXX) $(LINK) $^ $| -o $@

$(OUT)/objects/checked/%.o: $(KERNELS)/%.cu Makefile
	@mkdir -p $(@D)
	$(CXX) $(MODULE) $(CHECKS) -c $< -o $@

$(OUT)/objects/raced/%.o: $(KERNELS)/%.cu Makefile
	@mkdir -p $(@D)
	$(CXX) $(MODULE) -fsanitize=thread -g1 -c $< -o $@

LEVEL := -O1
$(call objects,driver/checks driver/fibers cublas/product): LEVEL := -O3

$(OUT)/objects/%.o: %.cpp Makefile
	@mkdir -p $(@D)
	$(CXX) $(HOST) $(LEVEL) -c $< -o $@

-include $(wildcard $(OUT)/objects/*/*.d)
