/* Arguments that are a recording's frames. */
#pragma once

#include <lua.h>

#include "sequence/reel.h"

/* A stack, or a tl.Reel of lua/thermolua/sequence/reel.lua. What the result needs takes the
 * argument's place on the stack. The core may use it only within TL_CALL. */
tl_reel tl_check_reel(lua_State *L, int index, const char *name);

/* From a list of frame numbers, whose place on the stack the storage takes. */
tl_frame_list tl_check_frame_list(lua_State *L, int index, const tl_reel *reel);

/* A dense float32 image of the size of the reel's frames. */
const float *tl_check_reel_image(lua_State *L, int index, const char *name, const tl_reel *reel);
