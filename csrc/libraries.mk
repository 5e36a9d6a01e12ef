# Finds the C libraries, and sets LIBRARY_INCLUDES and LIBRARIES.
#
# pkg-config says where a library is. Where it cannot, the library must lie in the compiler's own
# folders: Fedora has no openblas.pc, and conda-forge has no lapacke.pc, nor the hdf5.pc that
# matio.pc asks for.

PKG_CONFIG ?= pkg-config

# pkg-config's name : the linker's name : a header : the Debian package
REQUIRED := openblas:openblas:openblas_config.h:libopenblas-dev \
            lapacke:lapacke:lapacke.h:liblapacke-dev \
            libtiff-4:tiff:tiffio.h:libtiff-dev \
            libpng:png:png.h:libpng-dev \
            zlib:z:zlib.h:zlib1g-dev \
            cairo:cairo:cairo.h:libcairo2-dev \
            nettle:nettle:nettle/sha2.h:nettle-dev \
            matio:matio:matio.h:libmatio-dev \
            hdf5:hdf5:hdf5.h:libhdf5-dev \
            libzip:zip:zip.h:libzip-dev \
            expat:expat:expat.h:libexpat1-dev \
            libzstd:zstd:zstd.h:libzstd-dev \
            charls:charls:charls/charls.h:libcharls-dev

# $(call column,N,ROWS) is column N of those rows of the table.
column = $(foreach row,$(2),$(word $(1),$(subst :, ,$(row))))
described = $(shell $(PKG_CONFIG) --cflags $(call column,1,$(1)) >/dev/null 2>&1 && echo $(1))
DESCRIBED := $(strip $(foreach row,$(REQUIRED),$(call described,$(row))))
UNDESCRIBED := $(filter-out $(DESCRIBED),$(REQUIRED))
ask_pkg_config = $(if $(DESCRIBED),$(shell $(PKG_CONFIG) $(1) $(call column,1,$(DESCRIBED))))

# LuaRocks gives LUA_INCDIR. Without it, only Debian keeps lua.h in a folder of its own, as Fedora
# does with the headers of OpenBLAS.
LIBRARY_INCLUDES := $(patsubst -I%,-isystem %, \
    $(if $(LUA_INCDIR),-I$(LUA_INCDIR),$(shell $(PKG_CONFIG) --silence-errors --cflags lua5.4)) \
    $(call ask_pkg_config,--cflags-only-I) \
    $(if $(filter openblas:%,$(UNDESCRIBED)),-I/usr/include/openblas))

# $(call macros_of,HEADER) is empty if the compiler does not find the header.
macros_of = $(shell $(CC) $(CPPFLAGS) $(LIBRARY_INCLUDES) -E -dM -include $(1) -x c /dev/null \
                    2>/dev/null)
MISSING := $(strip $(foreach row,$(UNDESCRIBED), \
                             $(if $(call macros_of,$(call column,3,$(row))),,$(row))))
ifneq ($(MISSING),)
$(error missing libraries; on Debian: apt-get install pkg-config $(call column,4,$(MISSING)))
endif

# iconv is part of the C library, unless GNU libiconv's header comes first, as in conda-forge.
LIBRARIES := $(call ask_pkg_config,--libs) $(addprefix -l,$(call column,2,$(UNDESCRIBED))) \
             $(if $(filter _LIBICONV_VERSION,$(call macros_of,iconv.h)),-liconv) -lm
