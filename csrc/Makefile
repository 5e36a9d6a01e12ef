# Builds thermolua.core. LuaRocks overrides CFLAGS, so what the code needs is in other variables.
#   make [BUILD=dir] [SANITIZE=1]      the module, as $(BUILD)/thermolua/core.so

BUILD ?= ../.build/$(if $(SANITIZE),sanitize,release)
CFLAGS ?= -O2 -g

include libraries.mk

SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -I. -Wall -Wextra -Wshadow -Wvla $(LIBRARY_INCLUDES)
SANITIZE_FLAGS := -O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
CODE_FLAGS := -fPIC -pthread -fvisibility=hidden -fno-math-errno -ftree-vectorize \
              $(if $(SANITIZE),$(SANITIZE_FLAGS))
# nodelete: the worker threads outlive the interpreter's dlclose. initfirst: see bind/module.c.
LINK_FLAGS := -shared -Wl,-z,nodelete,-z,initfirst

# Each *.simd.c is compiled once per instruction set; base/simd.h picks one at run time.
INSTRUCTION_SETS := portable $(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),avx2 avx512)
SIMD_FLAGS := -ffp-contract=fast $(if $(SANITIZE),,-O3)
SIMD_FLAGS_avx2 := -mavx2 -mfma
SIMD_FLAGS_avx512 := $(SIMD_FLAGS_avx2) -mavx512f -mavx512vl -mavx512dq -mavx512bw

SIMD_SOURCES := $(wildcard */*.simd.c */*/*.simd.c)
SOURCES := $(filter-out $(SIMD_SOURCES),$(wildcard */*.c */*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) \
           $(foreach set,$(INSTRUCTION_SETS),$(SIMD_SOURCES:%.simd.c=$(BUILD)/%.$(set).o))
COMPILE = $(CC) $(CPPFLAGS) $(CFLAGS) $(SOURCE_FLAGS) $(CODE_FLAGS) -MMD -MP -c $< -o $@
MODULE := $(BUILD)/thermolua/core.so

# Renamed into place, since a running interpreter may have the old one mapped.
$(MODULE): $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CODE_FLAGS) $(LINK_FLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@.$$$$ && mv $@.$$$$ $@

# Rewritten when the flags change, so that everything is compiled again.
SIGNATURE := $(CC) $(CPPFLAGS) $(CFLAGS) $(SOURCE_FLAGS) $(CODE_FLAGS) $(SIMD_FLAGS)
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(SIGNATURE)' | cmp -s - $@ || echo '$(SIGNATURE)' > $@

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE)

define simd_rule
$(BUILD)/%.$(1).o: %.simd.c $(BUILD)/flags
	@mkdir -p $$(@D)
	$$(COMPILE) $(SIMD_FLAGS) $(SIMD_FLAGS_$(1)) -DTL_SIMD_SET=$(1)
endef
$(foreach set,$(INSTRUCTION_SETS),$(eval $(call simd_rule,$(set))))

# For the checkers, the fuzzers and the specs' own C helpers.
source-flags:
	@echo $(SOURCE_FLAGS)
libraries:
	@echo $(LIBRARIES)

clean:
	rm -rf $(BUILD)

.PHONY: source-flags libraries clean FORCE
-include $(OBJECTS:.o=.d)
