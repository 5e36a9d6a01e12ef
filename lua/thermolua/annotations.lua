---@meta thermolua
-- Written by docs/generate from the declarations in the source.

---@class thermolua
---@field version string
local tl = {}

---The vector 1, 2, ... count.
---@param count integer # its length
---@return tl.Tensor # a new float64 tensor
function tl.arange(count) end

---@class tl.AugmentOptions
---@field generated? integer # frames to append (default 80)
---@field augment? "gan"|"interpolated"|"smoothed"|function|{ label?: string, run: function, gan?: boolean } # their source: the SNGAN, or as a control the real frames, interpolated or smoothed by 1.5 px; in Lua also your own function of (real, count) (default gan)
---@field gan? tl.Sngan # a model trained on this recording, to use in place of a new one
---@field recipe? "timed"|"gmlt"|"gkpct" # how to train: ours, which uses the order of the frames, or as in either paper (default timed)
---@field width? integer # channels of the narrowest layer (default 8)
---@field rate? number # the learning rate of both networks; by default the recipe's
---@field batch? integer # frames in each training step (default 5)
---@field pixel_weight? number # of the timed recipe's squared error against its adversarial loss; by default 10000
---@field ema_decay? number # for each step, of a moving average of the generator's weights to generate with; 0 for none (default 0)
---@field seed? integer # starts the random numbers (default 1)
---@field steps? integer # of training, each on one batch; by default 200, but 4000 in the recipe "gmlt" and 15000 in "gkpct"
---@field weight? number # multiplies each generated frame's difference from their mean frame; by default so that they vary as much as the real ones
---@field noise? number # added to each generated frame, as a multiple of its difference from the real one at its place in time (default 0)
---@field paper? boolean # as in the GKPCT paper, or with recipe = "gmlt" as in the other: recipe = "gkpct", weight = 1
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---The sequence that a generative method analyses: the real frames, then generated ones.
---@param seq tl.Sequence # the recording
---@param options? tl.AugmentOptions
---@return tl.Sequence # its field `generated` counts the added frames
---@return table<string, any> # the `gan`, the `weight`, `nearness`, `spread` and `converged`
function tl.augment(seq, options) end

---@class tl.BatchOptions
---@field out? string # the folder for the results, in place of the job's
---@field list? boolean # only list the units (default false)
---@field unit? integer # run only the unit of this number, and write no summary
---@field collect? boolean # run nothing, and summarise what is stored (default false)
---@field overwrite? boolean # replace files that thermolua did not write, and another recording's results (default false)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Runs methods on many recordings, or inspects them, and writes a summary and an index.
---@param job table|string # the job, or a Lua file that returns it
---@param options? tl.BatchOptions
---@return tl.Batch # the summary; with `list` or `unit`, the units
function tl.batch(job, options) end

---@class tl.ChangesOptions
---@field tolerance_mm? number # more growth than this counts; by default 1.5 mm or 1.5 pixels, whichever is more
---@field max_shift_mm? number # how far the part may have lain from its earlier place; 0 aligns nothing (default 10)
---@field pixel_mm? number # the side of a pixel, for an inspection that was made without it

---What is new, has grown, is the same or is gone between two inspections of a part.
---@param before string|tl.Inspection|tl.Detection # the earlier
---@param after string|tl.Inspection|tl.Detection # the later
---@param options? tl.ChangesOptions
---@return tl.Changes # a list; each has a `status`
function tl.changes(before, after, options) end

---@class tl.CompareOptions
---@field methods? (string|table|function)[] # by default the raw frames, the papers' six, the controls and detect
---@field metrics? ("snr"|"dbs"|"lpsd"|function|{ name: string, run: function, better?: "higher"|"lower" })[] # the figures to give; in Lua also your own, as for tl.metrics.best
---@field seeds? integer|(integer)[] # how many seeds to run, counting from `seed`, or a list of them (default 1)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field kind? "absolute"|"relative"|"normalised" # contrast: of contrast, by default "absolute"
---@field labels? tl.Tensor # contrast: S is the mean where these are 0; without them, the frame's median
---@field smooth_px? number # smooth the images by this much before they are scored
---@field reference? integer|tl.Sequence # dac: a frame in which no defect shows yet; by default the first with a tenth of the highest rise. detect: a shot of a sound part of the same design
---@field false_alarms? number # detect: the chance that a sound part gets any indication, by default 0.01
---@field mask? tl.Tensor # detect: positive on the part; by default, whatever was heated
---@field thickness_mm? number|(number)[]|tl.Tensor|number|tl.Tensor # detect: nominal: one number, a list of those that the part has, or an image. What disagrees is damage. diffusivity_map: of the part: one number, or an image
---@field diffusivity? number # detect, thickness_map: mm²/s, through the thickness
---@field material? "air"|"aluminium"|"aluminium_2024_t3"|"aluminium_6061_t6"|"aluminium_7075_t6"|"aluminium_pure"|"cfrp"|"copper_pure"|"epoxy"|"gfrp"|"iron_pure"|"paint"|"pmma"|"ptfe"|"stainless"|"stainless_304"|"steel"|"steel_carbon"|"titanium"|"titanium_6al4v"|"titanium_pure"|"water"|{ conductivity: number, lateral_conductivity?: number, heat_capacity: number } # detect, thickness_map: gives a typical diffusivity, and turns contrast into resistance
---@field coating_mm? number # detect, diffusivity_map, thickness_map: the paint's thickness; depths and thicknesses count from the outer surface
---@field normalize? "frame"|"pixel"|"minmax"|"percentile" # gkpct, kpct: standardise each frame, or each pixel; or scale each frame by its extremes, or by its 0.1 and 99.9 percentiles, and subtract each pixel's mean, by default "minmax". gpct, pct: standardise each frame, or each pixel; or scale each frame by its extremes, or by its 0.1 and 99.9 percentiles, and subtract each pixel's mean, by default "frame"
---@field tau? number # gkpct, kpct: the kernel is exp(-squared distance / tau); by default 32 times the median squared distance
---@field components? integer|integer # gkpct, kpct: how many to find, by default 6. gmlt, gpct, mlt, pct: how many images; by default 6, or as many as the frames hold
---@field center? boolean # gkpct, kpct: centre the samples in the kernel's feature space, by default true
---@field solver? "landmarks"|"exact" # gkpct, kpct: landmarks approximate the kernel and check the result; exact takes time in samples squared, by default "landmarks"
---@field seed? integer # gkpct, gmlt, gpct, kpct: starts the random numbers, by default 1
---@field paper? boolean # gkpct: as in the GKPCT paper: center = false, normalize = "minmax", recipe = "gkpct", tau = 5.6, weight = 1. gmlt: as in the GMLT paper: neighbors = 5, recipe = "gmlt", weight = 1. gpct: as in the GKPCT paper: recipe = "gkpct", weight = 1. kpct: as in the GKPCT paper: center = false, normalize = "minmax", tau = 1.4. mlt: as in the GMLT paper: neighbors = 5
---@field generated? integer # gkpct, gmlt, gpct: frames to append, by default 80
---@field augment? "gan"|"interpolated"|"smoothed"|function|{ label?: string, run: function, gan?: boolean } # gkpct, gmlt, gpct: their source: the SNGAN, or as a control the real frames, interpolated or smoothed by 1.5 px; in Lua also your own function of (real, count), by default "gan"
---@field gan? tl.Sngan # gkpct, gmlt, gpct: a model trained on this recording, to use in place of a new one
---@field recipe? "timed"|"gmlt"|"gkpct" # gkpct, gmlt, gpct: how to train: ours, which uses the order of the frames, or as in either paper, by default "timed"
---@field width? integer # gkpct, gmlt, gpct: channels of the narrowest layer, by default 8
---@field rate? number # gkpct, gmlt, gpct: the learning rate of both networks; by default the recipe's
---@field batch? integer # gkpct, gmlt, gpct: frames in each training step, by default 5
---@field pixel_weight? number # gkpct, gmlt, gpct: of the timed recipe's squared error against its adversarial loss; by default 10000
---@field ema_decay? number # gkpct, gmlt, gpct: for each step, of a moving average of the generator's weights to generate with; 0 for none, by default 0
---@field steps? integer # gkpct, gmlt, gpct: of training, each on one batch; by default 200, but 4000 in the recipe "gmlt" and 15000 in "gkpct"
---@field weight? number # gkpct, gmlt, gpct: multiplies each generated frame's difference from their mean frame; by default so that they vary as much as the real ones
---@field noise? number # gkpct, gmlt, gpct: added to each generated frame, as a multiple of its difference from the real one at its place in time, by default 0
---@field neighbors? integer # gmlt, mlt: of each frame; by default 5, or one for each generated frame, or all of fewer others
---@field regression? "pls"|"ols" # gmlt, mlt: partial least squares, or ordinary ones as in the earlier MLT, by default "pls"
---@field latent? integer # gmlt, mlt: the latent components of PLS; by default as many as images, but with generated frames and without paper at most 3
---@field hz? number # lockin: the frequency; by default the one that preparation finds
---@field harmonics? integer # ppt: how many multiples of 1 / duration; by default 6
---@field frequencies? (number)[] # ppt: in hertz, in place of the harmonics
---@field degree? integer # tsr: of the polynomial, by default 5
---@field images? "rebuilt"|"first"|"second"|"coefficients" # tsr: what the images are: the rebuilt frames, a derivative, or the coefficients, by default "rebuilt"
---@field background? "half"|"ring"|{ x?: integer, y?: integer, width?: integer, height?: integer }|tl.Tensor # take only the sound pixels in each defect's half of the image (left or right), in a ring round it, in a rectangle or in a mask
---@field ring_px? number # the width of each ring (default 10)
---@field block? integer # the side of a block, in pixels (default 10)

---A table of methods by defects, for SNR, DBS and LPSD.
---@param seq tl.Sequence # the recording
---@param labels tl.Tensor # 0 sound, k defect k, negative ignored
---@param options? tl.CompareOptions
---@return tl.Comparison # the table
function tl.compare(seq, labels, options) end

---Tensors joined along an axis.
---@param parts (tl.Tensor)[] # alike in every other extent
---@param axis? integer # the axis that grows (default 1)
---@return tl.Tensor # a new tensor, float64 if any part is
function tl.concat(parts, axis) end

---@class tl.ContrastOptions
---@field kind? "absolute"|"relative"|"normalised" # of contrast (default absolute)
---@field labels? tl.Tensor # S is the mean where these are 0; without them, the frame's median
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Thermal contrast: each frame against the sound area's value in that frame.
---@param seq tl.Sequence # the recording
---@param options? tl.ContrastOptions
---@return tl.Result # the images, the options as used, and the method's figures
function tl.contrast(seq, options) end

---@class tl.DacOptions
---@field reference? integer # a frame in which no defect shows yet; by default the first with a tenth of the highest rise
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Differential absolute contrast: each frame less an early one, cooled as a half-space.
---@param seq tl.Sequence # the recording
---@param options? tl.DacOptions
---@return tl.Result # the images, the options as used, and the method's figures
function tl.dac(seq, options) end

---@class tl.DefineMethodOptions
---@field name string # of letters, digits and underscores
---@field summary? string # one sentence for tl.help
---@field details? string # more for tl.help
---@field run function # takes the prepared sequence and the options; gives an image, a stack, a list of images, a result, or { images, names, curves, info }
---@field options? table # each as name = default, or name = { default, type, choices, help }; one called `seed` makes tables run the method once for each seed
---@field generative? boolean # give it the standardised frames and then generated ones, as tl.gpct gives PCT (default false)
---@field version? string # change it with the code: a batch keeps the results of a version, and without one runs again

---Makes your function a method, which works wherever a built-in one does.
---@param options tl.DefineMethodOptions
---@return function # the method, which is also in `tl` under its name
function tl.define_method(options) end

---@class tl.DepthOptions
---@field diffusivity? number # mm²/s, through the thickness
---@field material? "air"|"aluminium"|"aluminium_2024_t3"|"aluminium_6061_t6"|"aluminium_7075_t6"|"aluminium_pure"|"cfrp"|"copper_pure"|"epoxy"|"gfrp"|"iron_pure"|"paint"|"pmma"|"ptfe"|"stainless"|"stainless_304"|"steel"|"steel_carbon"|"titanium"|"titanium_6al4v"|"titanium_pure"|"water"|{ conductivity: number, lateral_conductivity?: number, heat_capacity: number } # gives a typical diffusivity, and turns contrast into resistance
---@field coating_mm? number # the paint's thickness; depths and thicknesses count from the outer surface
---@field thickness_mm? number # of the plate; gives the diffusivity if the back wall shows
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)

---Each labelled defect's depth and its uncertainty, or why it is not resolved.
---@param seq tl.Sequence # the recording
---@param labels tl.Tensor # 0 sound, k defect k, negative ignored
---@param options? tl.DepthOptions
---@return table<integer, tl.Depth> # [k] for defect k
function tl.depth(seq, labels, options) end

---@class tl.DetectOptions
---@field false_alarms? number # the chance that a sound part gets any indication (default 0.01)
---@field mask? tl.Tensor # positive on the part; by default, whatever was heated
---@field thickness_mm? number|(number)[]|tl.Tensor # nominal: one number, a list of those that the part has, or an image. What disagrees is damage
---@field reference? tl.Sequence # a shot of a sound part of the same design
---@field diffusivity? number # mm²/s, through the thickness
---@field material? "air"|"aluminium"|"aluminium_2024_t3"|"aluminium_6061_t6"|"aluminium_7075_t6"|"aluminium_pure"|"cfrp"|"copper_pure"|"epoxy"|"gfrp"|"iron_pure"|"paint"|"pmma"|"ptfe"|"stainless"|"stainless_304"|"steel"|"steel_carbon"|"titanium"|"titanium_6al4v"|"titanium_pure"|"water"|{ conductivity: number, lateral_conductivity?: number, heat_capacity: number } # gives a typical diffusivity, and turns contrast into resistance
---@field coating_mm? number # the paint's thickness; depths and thicknesses count from the outer surface
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Finds, outlines and sizes the defects in a recording, without labels.
---@param seq tl.Sequence|tl.Result # the recording, or any method's images of it
---@param options? tl.DetectOptions
---@return tl.Detection # the images, the options as used, and the method's figures
function tl.detect(seq, options) end

---@class tl.DiffusivityOptions
---@field thickness_mm number # of the plate
---@field coating_mm? number # the paint's thickness; depths and thicknesses count from the outer surface
---@field labels? tl.Tensor # only the pixels that are 0 are used; by default all
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)

---The diffusivity of a sound plate of known thickness, from when its back wall shows.
---@param seq tl.Sequence # the recording
---@param options tl.DiffusivityOptions
---@return number # mm²/s
---@return number # its standard deviation
function tl.diffusivity(seq, options) end

---@class tl.DiffusivityMapOptions
---@field thickness_mm? number|tl.Tensor # of the part: one number, or an image
---@field coating_mm? number # the paint's thickness; depths and thicknesses count from the outer surface
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Each pixel's diffusivity through the thickness in mm²/s, and its standard deviation.
---@param seq tl.Sequence # the recording
---@param options? tl.DiffusivityMapOptions
---@return tl.Result # the images, the options as used, and the method's figures
function tl.diffusivity_map(seq, options) end

---The identity matrix.
---@param size integer # its rows, and its columns
---@param dtype? "float32"|"float64" # the type of the numbers (default float64)
---@return tl.Tensor # a new tensor
function tl.eye(size, dtype) end

---A tensor with one value throughout.
---@param shape (integer)[] # the extent of each axis
---@param value number # it may be NaN
---@param dtype? "float32"|"float64" # the type of the numbers (default float64)
---@return tl.Tensor # a new tensor
function tl.full(shape, value, dtype) end

---@class tl.GkpctOptions
---@field normalize? "frame"|"pixel"|"minmax"|"percentile" # standardise each frame, or each pixel; or scale each frame by its extremes, or by its 0.1 and 99.9 percentiles, and subtract each pixel's mean (default minmax)
---@field tau? number # the kernel is exp(-squared distance / tau); by default 32 times the median squared distance
---@field components? integer # how many to find (default 6)
---@field center? boolean # centre the samples in the kernel's feature space (default true)
---@field solver? "landmarks"|"exact" # landmarks approximate the kernel and check the result; exact takes time in samples squared (default landmarks)
---@field seed? integer # starts the random numbers (default 1)
---@field paper? boolean # as in the GKPCT paper: center = false, normalize = "minmax", recipe = "gkpct", tau = 5.6, weight = 1
---@field generated? integer # frames to append (default 80)
---@field augment? "gan"|"interpolated"|"smoothed"|function|{ label?: string, run: function, gan?: boolean } # their source: the SNGAN, or as a control the real frames, interpolated or smoothed by 1.5 px; in Lua also your own function of (real, count) (default gan)
---@field gan? tl.Sngan # a model trained on this recording, to use in place of a new one
---@field recipe? "timed"|"gmlt"|"gkpct" # how to train: ours, which uses the order of the frames, or as in either paper (default timed)
---@field width? integer # channels of the narrowest layer (default 8)
---@field rate? number # the learning rate of both networks; by default the recipe's
---@field batch? integer # frames in each training step (default 5)
---@field pixel_weight? number # of the timed recipe's squared error against its adversarial loss; by default 10000
---@field ema_decay? number # for each step, of a moving average of the generator's weights to generate with; 0 for none (default 0)
---@field steps? integer # of training, each on one batch; by default 200, but 4000 in the recipe "gmlt" and 15000 in "gkpct"
---@field weight? number # multiplies each generated frame's difference from their mean frame; by default so that they vary as much as the real ones
---@field noise? number # added to each generated frame, as a multiple of its difference from the real one at its place in time (default 0)
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Generative kernel principal component thermography: KPCT of the real frames and generated ones.
---@param seq tl.Sequence # the recording
---@param options? tl.GkpctOptions
---@return tl.Result # the images, the options as used, and the method's figures
function tl.gkpct(seq, options) end

---@class tl.GmltOptions
---@field components? integer # how many images; by default 6, or as many as the frames hold
---@field neighbors? integer # of each frame; by default 5, or one for each generated frame, or all of fewer others
---@field regression? "pls"|"ols" # partial least squares, or ordinary ones as in the earlier MLT (default pls)
---@field latent? integer # the latent components of PLS; by default as many as images, but with generated frames and without paper at most 3
---@field paper? boolean # as in the GMLT paper: neighbors = 5, recipe = "gmlt", weight = 1
---@field generated? integer # frames to append (default 80)
---@field augment? "gan"|"interpolated"|"smoothed"|function|{ label?: string, run: function, gan?: boolean } # their source: the SNGAN, or as a control the real frames, interpolated or smoothed by 1.5 px; in Lua also your own function of (real, count) (default gan)
---@field gan? tl.Sngan # a model trained on this recording, to use in place of a new one
---@field recipe? "timed"|"gmlt"|"gkpct" # how to train: ours, which uses the order of the frames, or as in either paper (default timed)
---@field width? integer # channels of the narrowest layer (default 8)
---@field rate? number # the learning rate of both networks; by default the recipe's
---@field batch? integer # frames in each training step (default 5)
---@field pixel_weight? number # of the timed recipe's squared error against its adversarial loss; by default 10000
---@field ema_decay? number # for each step, of a moving average of the generator's weights to generate with; 0 for none (default 0)
---@field seed? integer # starts the random numbers (default 1)
---@field steps? integer # of training, each on one batch; by default 200, but 4000 in the recipe "gmlt" and 15000 in "gkpct"
---@field weight? number # multiplies each generated frame's difference from their mean frame; by default so that they vary as much as the real ones
---@field noise? number # added to each generated frame, as a multiple of its difference from the real one at its place in time (default 0)
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Generative manifold learning thermography: MLT of the real frames and generated ones.
---@param seq tl.Sequence # the recording
---@param options? tl.GmltOptions
---@return tl.Result # the images, the options as used, and the method's figures
function tl.gmlt(seq, options) end

---@class tl.GpctOptions
---@field components? integer # how many images; by default 6, or as many as the frames hold
---@field normalize? "frame"|"pixel"|"minmax"|"percentile" # standardise each frame, or each pixel; or scale each frame by its extremes, or by its 0.1 and 99.9 percentiles, and subtract each pixel's mean (default frame)
---@field generated? integer # frames to append (default 80)
---@field augment? "gan"|"interpolated"|"smoothed"|function|{ label?: string, run: function, gan?: boolean } # their source: the SNGAN, or as a control the real frames, interpolated or smoothed by 1.5 px; in Lua also your own function of (real, count) (default gan)
---@field gan? tl.Sngan # a model trained on this recording, to use in place of a new one
---@field recipe? "timed"|"gmlt"|"gkpct" # how to train: ours, which uses the order of the frames, or as in either paper (default timed)
---@field width? integer # channels of the narrowest layer (default 8)
---@field rate? number # the learning rate of both networks; by default the recipe's
---@field batch? integer # frames in each training step (default 5)
---@field pixel_weight? number # of the timed recipe's squared error against its adversarial loss; by default 10000
---@field ema_decay? number # for each step, of a moving average of the generator's weights to generate with; 0 for none (default 0)
---@field seed? integer # starts the random numbers (default 1)
---@field steps? integer # of training, each on one batch; by default 200, but 4000 in the recipe "gmlt" and 15000 in "gkpct"
---@field weight? number # multiplies each generated frame's difference from their mean frame; by default so that they vary as much as the real ones
---@field noise? number # added to each generated frame, as a multiple of its difference from the real one at its place in time (default 0)
---@field paper? boolean # as in the GKPCT paper: recipe = "gkpct", weight = 1
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Generative PCT: PCT of the real frames and generated ones.
---@param seq tl.Sequence # the recording
---@param options? tl.GpctOptions
---@return tl.Result # the images, the options as used, and the method's figures
function tl.gpct(seq, options) end

tl.graph = {}

---The connected components of a graph.
---@param graph tl.Graph # as from tl.graph.knn
---@return tl.Tensor # each node's component, numbered from 1 in the order of the nodes
---@return integer # how many components there are
function tl.graph.components(graph) end

---@class tl.GraphGeodesicOptions
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---The length of the shortest path between every two nodes.
---@param graph tl.Graph # as from tl.graph.knn
---@param options? tl.GraphGeodesicOptions
---@return tl.Tensor # [nodes, nodes]; infinite where there is no path
function tl.graph.geodesic(graph, options) end

---@class tl.GraphKnnOptions
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---The graph that joins each sample to its k nearest, by Euclidean distance.
---@param X tl.Tensor # [samples, features], float32 or float64
---@param k integer # the neighbours of each sample
---@param options? tl.GraphKnnOptions
---@return tl.Graph # a node for each row of X
function tl.graph.knn(X, k, options) end

---Prints what there is, or explains a function, an object or a topic.
---@param subject? any # such as tl.pct, "seq:crop", a sequence, "methods", or a word to look for
function tl.help(subject) end

---@class tl.HosOptions
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Higher-order statistics: each pixel's standardised third to fifth moments over time.
---@param seq tl.Sequence # the recording
---@param options? tl.HosOptions
---@return tl.Result # the images, the options as used, and the method's figures
function tl.hos(seq, options) end

tl.image = {}

---@class tl.ImageBlurOptions
---@field weights? tl.Tensor # how much each pixel counts, from 0 up

---The Gaussian-weighted mean of the known pixels round each one.
---@param images tl.Tensor|tl.Tensor # what to filter
---@param sigma_px number # the Gaussian's standard deviation
---@param options? tl.ImageBlurOptions
---@return tl.Tensor # float32, of the same shape
function tl.image.blur(images, sigma_px, options) end

---@class tl.ImageComponentsOptions
---@field corners? boolean # pixels that touch at a corner are joined (default true)

---The connected parts of a mask, numbered from the top.
---@param mask tl.Tensor # positive where it marks a pixel
---@param options? tl.ImageComponentsOptions
---@return tl.Tensor # float32: 0 outside, and k in part k
---@return integer # their number
function tl.image.components(mask, options) end

---@class tl.ImageConvolveOptions
---@field border? "reflect"|"nearest"|"zero" # what lies outside the image (default reflect)

---The convolution with a kernel, as by SciPy's ndimage.convolve.
---@param images tl.Tensor|tl.Tensor # what to filter
---@param kernel tl.Tensor # its middle lies on the pixel
---@param options? tl.ImageConvolveOptions
---@return tl.Tensor # float32, of the same shape
function tl.image.convolve(images, kernel, options) end

---The greatest value in the disc round each pixel, so that a mask grows.
---@param images tl.Tensor|tl.Tensor # masks of 0 and 1, or any grey levels
---@param radius_px? number # 1 is a cross, and 1.5 is 3 x 3 pixels (default 1)
---@return tl.Tensor # float32, of the same shape
function tl.image.dilate(images, radius_px) end

---@class tl.ImageDistanceOptions
---@field nearest? boolean # also say which pixel that is (default false)

---The exact distance in pixels from each pixel to the nearest marked one.
---@param mask tl.Tensor # positive where it marks a pixel
---@param options? tl.ImageDistanceOptions
---@return tl.Tensor # float32: 0 on the mask, and infinite if nothing is marked
---@return tl.Tensor? # the nearest marked pixel's x
---@return tl.Tensor? # its y
function tl.image.distance(mask, options) end

---The least value in the disc round each pixel, so that a mask shrinks.
---@param images tl.Tensor|tl.Tensor # masks of 0 and 1, or any grey levels
---@param radius_px? number # 1 is a cross, and 1.5 is 3 x 3 pixels (default 1)
---@return tl.Tensor # float32, of the same shape
function tl.image.erode(images, radius_px) end

---A mask with whatever it cuts off from the edge of the image.
---@param mask tl.Tensor # positive where it marks a pixel
---@return tl.Tensor # float32, 0 and 1
function tl.image.fill_holes(mask) end

---Each NaN or infinity replaced by the mean of its neighbours.
---@param images tl.Tensor|tl.Tensor # what to filter
---@return tl.Tensor # float32, of the same shape
function tl.image.fill_missing(images) end

---@class tl.ImageFloodOptions
---@field corners? boolean # pixels that touch at a corner are joined (default true)

---The components of a mask that hold a seed.
---@param mask tl.Tensor # positive where it marks a pixel
---@param seeds tl.Tensor # positive where the flood starts
---@param options? tl.ImageFloodOptions
---@return tl.Tensor # float32, 0 and 1
function tl.image.flood(mask, seeds, options) end

---The median of the square round each pixel.
---@param images tl.Tensor|tl.Tensor # what to filter
---@param radius_px? integer # 1 is 3 x 3 pixels, and 2 is 5 x 5 (default 1)
---@return tl.Tensor # float32, of the same shape
function tl.image.median(images, radius_px) end

---The place, size and outline of each region of a label image.
---@param labels tl.Tensor # k in region k
---@return table[] # by rising label
function tl.image.regions(labels) end

---@class tl.ImageSampleOptions
---@field interpolation? "cubic"|"linear" # cubic keeps more detail, and linear never overshoots (default cubic)

---An image's values at any points, for a profile, a rotation or another scale.
---@param image tl.Tensor # the centre of its first pixel is x = 1, y = 1
---@param x tl.Tensor # the points' columns, which may be fractions
---@param y tl.Tensor # their rows, in the same shape
---@param options? tl.ImageSampleOptions
---@return tl.Tensor # float32, in the shape of x; NaN for a point outside the image
function tl.image.sample(image, x, y, options) end

---@class tl.ImageShiftOptions
---@field interpolation? "cubic"|"linear" # cubic keeps more detail, and linear never overshoots (default cubic)
---@field border? "nan"|"nearest" # what comes in from outside (default nan)

---The content moved by any fraction of a pixel.
---@param images tl.Tensor|tl.Tensor # what to filter
---@param x_px number # to the right
---@param y_px number # downward
---@param options? tl.ImageShiftOptions
---@return tl.Tensor # float32, of the same shape
function tl.image.shift(images, x_px, y_px, options) end

---@class tl.InspectOptions
---@field out string # the folder to write into; it is made if need be
---@field reading? table # for files, the options of tl.read
---@field criteria? string|{ max_length_mm?: number, max_area_mm2?: number, min_spacing_mm?: number, specification?: string } # the customer's limits, or a file of them; without any there is no verdict
---@field identity? string|{ part?: string, serial?: string, inspector?: string, qualification?: string, procedure?: string, equipment?: string, place?: string, date?: string, datum?: string, datum_x?: number, datum_y?: number } # the part, the inspector, the datum and so on, or a file of them
---@field labels? tl.Tensor # known defects, to score the found ones against
---@field metadata? table # more to record, as in { part = "A-17" }
---@field overwrite? boolean # replace files that thermolua did not write, and another recording's results (default false)
---@field false_alarms? number # the chance that a sound part gets any indication (default 0.01)
---@field mask? tl.Tensor # positive on the part; by default, whatever was heated
---@field thickness_mm? number|(number)[]|tl.Tensor # nominal: one number, a list of those that the part has, or an image. What disagrees is damage
---@field reference? tl.Sequence # a shot of a sound part of the same design
---@field diffusivity? number # mm²/s, through the thickness
---@field material? "air"|"aluminium"|"aluminium_2024_t3"|"aluminium_6061_t6"|"aluminium_7075_t6"|"aluminium_pure"|"cfrp"|"copper_pure"|"epoxy"|"gfrp"|"iron_pure"|"paint"|"pmma"|"ptfe"|"stainless"|"stainless_304"|"steel"|"steel_carbon"|"titanium"|"titanium_6al4v"|"titanium_pure"|"water"|{ conductivity: number, lateral_conductivity?: number, heat_capacity: number } # gives a typical diffusivity, and turns contrast into resistance
---@field coating_mm? number # the paint's thickness; depths and thicknesses count from the outer surface
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal
---@field excitation? tl.Excitation|tl.HeatingKind # the heating, such as pulse or pulse,duration_s=2; whatever is not given is found
---@field flash? integer|false # the first frame after the flash, or false for no heating; by default it is found
---@field flash_s? number # the moment of the flash, on the clock of seq.times
---@field saturation? number|false # the value at which the camera clips, or false for none; by default the file's, or inferred

---Finds and sizes the defects in a recording, and writes a report into a folder.
---@param seq tl.Sequence|string|(string)[] # the recording, or its files; these may be larger than memory
---@param options tl.InspectOptions
---@return tl.Inspection # what result.json holds
---@return tl.Detection # as from tl.detect
---@return string? # the folder to which earlier results were moved, if they were
function tl.inspect(seq, options) end

---@class tl.IsomapOptions
---@field neighbors? integer # of each sample (default 5)
---@field components? integer # the dimensions of the embedding (default 2)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---ISOMAP: unrolls samples that lie on a curved surface.
---@param X tl.Tensor # [samples, features], float32 or float64
---@param options? tl.IsomapOptions
---@return tl.Isomap # the embedding
function tl.isomap(X, options) end

---@class tl.KdeOptions
---@field bandwidth? number # the kernel's deviation; by default Scott's, std x n^(-1/5)
---@field points? integer # of the grid (default 256)
---@field from? number # the grid's start; by default 4 bandwidths below the least value
---@field to? number # its end; by default 4 bandwidths above the greatest

---The density of some values, estimated with a Gaussian kernel.
---@param values tl.Tensor # of any shape; every item is one value
---@param options? tl.KdeOptions
---@return tl.Density # the grid and the density
function tl.kde(values, options) end

---@class tl.KernelPcaOptions
---@field tau? number # the kernel is exp(-squared distance / tau); by default twice the median squared distance
---@field components? integer # how many to find (default 6)
---@field center? boolean # centre the samples in the kernel's feature space (default true)
---@field solver? "landmarks"|"exact" # landmarks approximate the kernel and check the result; exact takes time in samples squared (default landmarks)
---@field seed? integer # starts the random numbers (default 1)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Kernel principal component analysis with a Gaussian kernel.
---@param X tl.Tensor # [samples, features], with at most 100,000 features
---@param options? tl.KernelPcaOptions
---@return tl.KernelPca # scores, eigenvalues and the means to transform
function tl.kernel_pca(X, options) end

---@class tl.KpctOptions
---@field normalize? "frame"|"pixel"|"minmax"|"percentile" # standardise each frame, or each pixel; or scale each frame by its extremes, or by its 0.1 and 99.9 percentiles, and subtract each pixel's mean (default minmax)
---@field tau? number # the kernel is exp(-squared distance / tau); by default 32 times the median squared distance
---@field components? integer # how many to find (default 6)
---@field center? boolean # centre the samples in the kernel's feature space (default true)
---@field solver? "landmarks"|"exact" # landmarks approximate the kernel and check the result; exact takes time in samples squared (default landmarks)
---@field seed? integer # starts the random numbers (default 1)
---@field paper? boolean # as in the GKPCT paper: center = false, normalize = "minmax", tau = 1.4
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Kernel principal component thermography.
---@param seq tl.Sequence # the recording
---@param options? tl.KpctOptions
---@return tl.Result # the images, the options as used, and the method's figures
function tl.kpct(seq, options) end

---@class tl.LabelsOptions
---@field rows integer # of the image
---@field cols integer # of the image
---@field shapes ({ x?: number, y?: number, width?: number, height?: number, radius?: number, points?: (number[])[], label?: integer })[] # in pixels, which may be fractions

---A label image from rectangles, circles and polygons.
---@param options tl.LabelsOptions
---@return tl.Tensor # [rows, cols], float32: 0 sound, k defect k, negative ignored
function tl.labels(options) end

tl.linalg = {}

---The eigenvalues and eigenvectors of a symmetric matrix.
---@param A tl.Tensor # symmetric
---@param k? integer # how many of the largest; by default all
---@return tl.Tensor # the eigenvalues, largest (algebraic) first
---@return tl.Tensor # the unit eigenvectors, as columns
function tl.linalg.eigh(A, k) end

---@class tl.LinalgEigshOptions
---@field size? integer # the length of a function's vectors
---@field seed? integer # starts the random numbers (default 1)

---The k largest eigenvalues of a symmetric matrix or operator, and their vectors.
---@param A tl.Tensor|function # symmetric; a function takes a vector v and returns A v
---@param k integer # how many
---@param options? tl.LinalgEigshOptions
---@return tl.Tensor # the eigenvalues, largest (algebraic) first
---@return tl.Tensor # the unit eigenvectors, as columns
function tl.linalg.eigsh(A, k, options) end

---The X that minimises |A X - B|; of several, the shortest.
---@param A tl.Tensor # [m, n], of any rank
---@param B tl.Tensor|tl.Tensor # [m] or [m, targets]
---@return tl.Tensor # X, [n] or [n, targets]
---@return integer # the rank of A
function tl.linalg.lstsq(A, B) end

---The X for which A X = B.
---@param A tl.Tensor # [n, n], not singular, with n at most 2,500
---@param B tl.Tensor|tl.Tensor # [n] or [n, targets]
---@return tl.Tensor # X, in the shape of B
function tl.linalg.solve(A, B) end

---The thin singular value decomposition, A = U diag(S) Vt, as in NumPy.
---@param A tl.Tensor # [m, n]; k is min(m, n)
---@return tl.Tensor # U [m, k], with orthonormal columns
---@return tl.Tensor # S [k], largest first
---@return tl.Tensor # Vt [k, n], with orthonormal rows
function tl.linalg.svd(A) end

---Evenly spaced numbers, both ends included.
---@param first number # the first
---@param last number # the last
---@param count integer # how many
---@param dtype? "float32"|"float64" # the type of the numbers (default float64)
---@return tl.Tensor # a new vector
function tl.linspace(first, last, count, dtype) end

---@class tl.LoadOptions
---@field variable? string # MATLAB, HDF5, NPZ: the array to take, such as "result.cube"
---@field series? integer|"all" # TIFF: which of several recordings in a file to take, or "all" as one
---@field swap_bytes? boolean # PNG: the low byte comes first, as FLIR's cameras write it
---@field separator? string # text: what stands between values, if it is not to be detected
---@field decimal? "."|"," # text: the decimal mark, if it is not to be detected
---@field numbering? "none"|"top"|"left"|"both" # text: the edges of the table that number its columns or rows, if that is not to be detected
---@field frame_rows? integer # text: how many rows make a frame, if that is not to be detected
---@field frame_shape? integer[] # text: the rows and columns of a frame, also if a line holds one
---@field skip_lines? integer # text: how many lines at the top are no rows of the table
---@field raw_shape? integer[] # takes the file as bare numbers, in frames of { rows, cols }
---@field raw_type? "uint8"|"uint16"|"uint32"|"uint64"|"int8"|"int16"|"int32"|"int64"|"float32"|"float64" # of the bare numbers
---@field raw_big_endian? boolean # the bare numbers have their highest byte first
---@field raw_header_bytes? integer # to skip before the bare numbers
---@field raw_frame_header_bytes? integer # to skip before each frame of bare numbers
---@field whole_frames? boolean # leaves out a last frame that is cut short
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---The array in a file of any format that tl.read takes, in the shape that it has there.
---@param path string # a file
---@param options? tl.LoadOptions
---@return tl.Tensor # a new tensor
function tl.load(path, options) end

---@class tl.LockinOptions
---@field hz? number # the frequency; by default the one that preparation finds
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Lock-in thermography: the amplitude and the phase lag of each pixel's thermal wave.
---@param seq tl.Sequence # the recording
---@param options? tl.LockinOptions
---@return tl.Lockin # the images, the options as used, and the method's figures
function tl.lockin(seq, options) end

tl.metrics = {}

---@class tl.MetricsBestOptions
---@field metric? "snr"|"dbs"|function|{ name: string, run: function, better?: "higher"|"lower" } # the score; your own takes (image, labels) and gives a number, or scores as tl.metrics.snr does (default snr)
---@field signed? boolean # keep the sign of SNR, as the papers do (default false)
---@field background? "ring"|{ x?: integer, y?: integer, width?: integer, height?: integer }|tl.Tensor # take only the sound pixels round each defect, in a rectangle or in a mask
---@field ring_px? number # the width of each ring (default 10)

---Each defect's best score among several images, and the image that gives it.
---@param images tl.Result|tl.Tensor|tl.Tensor # to score
---@param labels tl.Tensor # 0 sound, k defect k, negative ignored
---@param options? tl.MetricsBestOptions
---@return tl.BestScores # `all`, and [k] for defect k, each { value, image, name }; and their `mean` value
function tl.metrics.best(images, labels, options) end

---@class tl.MetricsDbsOptions
---@field background? "ring"|{ x?: integer, y?: integer, width?: integer, height?: integer }|tl.Tensor # take only the sound pixels round each defect, in a rectangle or in a mask
---@field ring_px? number # the width of each ring (default 10)

---Defect-background separability: the squared contrast over the sum of both variances.
---@param image tl.Tensor # the image to score
---@param labels tl.Tensor # 0 sound, k defect k, negative ignored
---@param options? tl.MetricsDbsOptions
---@return tl.Scores # `all`, [k] for defect k, and the `mean` over the defects
function tl.metrics.dbs(image, labels, options) end

---The standard deviation of the pixels inside the defects, in the image's own unit.
---@param image tl.Tensor # the image to score
---@param labels tl.Tensor # 0 sound, k defect k, negative ignored
---@return tl.Scores # `all`, [k] for defect k, and the `mean` over the defects
function tl.metrics.deviation(image, labels) end

---@class tl.MetricsLpsdOptions
---@field block? integer # the side of a block, in pixels (default 10)
---@field labels? tl.Tensor # also score each defect's bounding box, widened by a block

---Local pixel standard deviation: the mean over blocks of the image scaled to 0..1.
---@param image tl.Tensor # the image to score
---@param options? tl.MetricsLpsdOptions
---@return any # a number; with labels, `all` (the whole image) and [k] for defect k
function tl.metrics.lpsd(image, options) end

---@class tl.MetricsScoreOptions
---@field least_iou? number # the intersection over union that makes a hit (default 0.3)

---Hits, misses and false alarms: found defects matched one to one with known ones.
---@param found tl.Detection|tl.Tensor # from tl.detect, or a label image
---@param labels tl.Tensor # 0 sound, k defect k, negative ignored
---@param options? tl.MetricsScoreOptions
---@return tl.Score # the counts, and each known defect's match
function tl.metrics.score(found, labels, options) end

---@class tl.MetricsSnrOptions
---@field signed? boolean # keep the sign of SNR, as the papers do (default false)
---@field background? "ring"|{ x?: integer, y?: integer, width?: integer, height?: integer }|tl.Tensor # take only the sound pixels round each defect, in a rectangle or in a mask
---@field ring_px? number # the width of each ring (default 10)

---Signal-to-noise ratio: a defect's contrast over the sound area's standard deviation.
---@param image tl.Tensor # the image to score
---@param labels tl.Tensor # 0 sound, k defect k, negative ignored
---@param options? tl.MetricsSnrOptions
---@return tl.Scores # `all`, [k] for defect k, and the `mean` over the defects
function tl.metrics.snr(image, labels, options) end

---@class tl.MltOptions
---@field components? integer # how many images; by default 6, or as many as the frames hold
---@field neighbors? integer # of each frame; by default 5, or one for each generated frame, or all of fewer others
---@field regression? "pls"|"ols" # partial least squares, or ordinary ones as in the earlier MLT (default pls)
---@field latent? integer # the latent components of PLS; by default as many as images, but with generated frames and without paper at most 3
---@field paper? boolean # as in the GMLT paper: neighbors = 5
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Manifold learning thermography: the pixels' weights in an ISOMAP of the frames.
---@param seq tl.Sequence # the recording
---@param options? tl.MltOptions
---@return tl.Result # the images, the options as used, and the method's figures
function tl.mlt(seq, options) end

tl.nn = {}

---@class tl.NnAdamOptions
---@field rate? number # the learning rate (default 0.001)
---@field beta1? number # the decay of the gradient's mean (default 0.9)
---@field beta2? number # the decay of its square (default 0.999)

---The Adam optimizer.
---@param network tl.Layer # the layer, or sequence of layers, to train
---@param options? tl.NnAdamOptions
---@return tl.Adam # the optimizer
function tl.nn.adam(network, options) end

---@class tl.NnBatchNormOptions
---@field dtype? "float32"|"float64" # what it computes in; float32 is fast (default float64)

---Batch normalisation of each channel of [batch, channels, ...], as in PyTorch.
---@param channels integer # the extent of the second axis
---@param options? tl.NnBatchNormOptions
---@return tl.Layer # it has the fields running_mean and running_variance too
function tl.nn.batch_norm(channels, options) end

---@class tl.NnBceLossOptions
---@field gradient_scale? number # this loss's weight among several (default 1)
---@field add_to? tl.Tensor # another loss's gradient by x, to add this one to in place

---The mean cross-entropy of logits x against targets in 0..1.
---@param x tl.Tensor # the network's output
---@param target number|tl.Tensor # of the same shape, or one number for all
---@param options? tl.NnBceLossOptions
---@return number # the loss
---@return tl.Tensor # its gradient by x
function tl.nn.bce_loss(x, target, options) end

---@class tl.NnConv2dOptions
---@field kernel? integer # the side of the kernel (default 3)
---@field stride? integer # pixels between its positions (default 1)
---@field padding? integer # zeros round the image, as in PyTorch (default 0)
---@field bias? boolean # whether it has one (default true)
---@field weight_std? number # of the normal starting weights; by default 1 / sqrt(fan-in)
---@field seed? integer # by default the next of the stream that tl.seed restarts
---@field dtype? "float32"|"float64" # what it computes in; float32 is fast (default float64)

---A convolution of [batch, channels, rows, cols].
---@param inputs integer # channels in
---@param outputs integer # channels out
---@param options? tl.NnConv2dOptions
---@return tl.Layer # its weight is [outputs, inputs, kernel, kernel]
function tl.nn.conv2d(inputs, outputs, options) end

---@class tl.NnConvTranspose2dOptions
---@field kernel? integer # the side of the kernel (default 3)
---@field stride? integer # pixels between its positions (default 1)
---@field padding? integer # zeros round the image, as in PyTorch (default 0)
---@field output_padding? integer # further rows and columns of output (default 0)
---@field bias? boolean # whether it has one (default true)
---@field weight_std? number # of the normal starting weights; by default 1 / sqrt(fan-in)
---@field seed? integer # by default the next of the stream that tl.seed restarts
---@field dtype? "float32"|"float64" # what it computes in; float32 is fast (default float64)

---A transposed convolution of [batch, channels, rows, cols].
---@param inputs integer # channels in
---@param outputs integer # channels out
---@param options? tl.NnConvTranspose2dOptions
---@return tl.Layer # its weight is [inputs, outputs, kernel, kernel]
function tl.nn.conv_transpose2d(inputs, outputs, options) end

---@class tl.NnCropOptions
---@field dtype? "float32"|"float64" # what it computes in; by default its input's type

---Keeps the top left of each image of [batch, channels, rows, cols].
---@param rows integer # to keep
---@param cols integer # to keep
---@param options? tl.NnCropOptions
---@return tl.Layer # the layer
function tl.nn.crop(rows, cols, options) end

---@class tl.NnDefineLayerOptions
---@field name string # by which files know the kind
---@field forward function # from (layer, x) to the output y
---@field backward function # from (layer, d_y, x, y) to the gradient by x, and a table of those by the parameters

---A new kind of layer, written in Lua. It works wherever a built-in one does.
---@param options tl.NnDefineLayerOptions
---@return fun(parts?: table): tl.Layer # makes a layer of the kind
function tl.nn.define_layer(options) end

---@class tl.NnHingeLossOptions
---@field gradient_scale? number # this loss's weight among several (default 1)
---@field add_to? tl.Tensor # another loss's gradient by x, to add this one to in place

---The mean of max(0, 1 - target x), for targets of 1 and -1.
---@param x tl.Tensor # the network's output
---@param target number|tl.Tensor # of the same shape, or one number for all
---@param options? tl.NnHingeLossOptions
---@return number # the loss
---@return tl.Tensor # its gradient by x
function tl.nn.hinge_loss(x, target, options) end

---@class tl.NnLeakyReluOptions
---@field dtype? "float32"|"float64" # what it computes in; by default its input's type

---x where it is positive, and slope times x elsewhere.
---@param slope? tl.NnLeakyReluOptions|number # below zero (default 0.2)
---@param options? tl.NnLeakyReluOptions
---@return tl.Layer # the layer
function tl.nn.leaky_relu(slope, options) end

---@class tl.NnLinearOptions
---@field bias? boolean # whether it has one (default true)
---@field weight_std? number # of the normal starting weights; by default 1 / sqrt(fan-in)
---@field seed? integer # by default the next of the stream that tl.seed restarts
---@field dtype? "float32"|"float64" # what it computes in; float32 is fast (default float64)

---A dense layer, from [batch, inputs] to [batch, outputs].
---@param inputs integer # features in
---@param outputs integer # features out
---@param options? tl.NnLinearOptions
---@return tl.Layer # its weight is [outputs, inputs]
function tl.nn.linear(inputs, outputs, options) end

---A network from a file that layer:save wrote.
---@param path string # the file
---@return tl.Layer # the network, as it was saved
function tl.nn.load(path) end

---@class tl.NnMseLossOptions
---@field gradient_scale? number # this loss's weight among several (default 1)
---@field add_to? tl.Tensor # another loss's gradient by x, to add this one to in place

---The mean of (x - target)^2.
---@param x tl.Tensor # the network's output
---@param target number|tl.Tensor # of the same shape, or one number for all
---@param options? tl.NnMseLossOptions
---@return number # the loss
---@return tl.Tensor # its gradient by x
function tl.nn.mse_loss(x, target, options) end

---@class tl.NnReluOptions
---@field dtype? "float32"|"float64" # what it computes in; by default its input's type

---max(x, 0).
---@param options? tl.NnReluOptions
---@return tl.Layer # the layer
function tl.nn.relu(options) end

---@class tl.NnReshapeOptions
---@field dtype? "float32"|"float64" # what it computes in; by default its input's type

---Gives each sample another shape, as between dense layers and convolutions.
---@param shape (integer)[] # of one sample
---@param options? tl.NnReshapeOptions
---@return tl.Layer # the layer
function tl.nn.reshape(shape, options) end

---@class tl.NnSequentialOptions
---@field dtype? "float32"|"float64" # if given, it holds copies of the layers in that type

---Layers one after another, as one layer.
---@param layers (tl.Layer)[] # from input to output
---@param options? tl.NnSequentialOptions
---@return tl.Layer # the layer
function tl.nn.sequential(layers, options) end

---@class tl.NnSpectralNormOptions
---@field seed? integer # by default the next of the stream that tl.seed restarts
---@field dtype? "float32"|"float64" # if given, it takes a copy in that type

---A layer whose weight is divided by its largest singular value.
---@param layer tl.Layer # dense or a convolution; its weight and bias are shared
---@param options? tl.NnSpectralNormOptions
---@return tl.Layer # to use in its place
function tl.nn.spectral_norm(layer, options) end

---@class tl.NnTanhOptions
---@field dtype? "float32"|"float64" # what it computes in; by default its input's type

---The hyperbolic tangent.
---@param options? tl.NnTanhOptions
---@return tl.Layer # the layer
function tl.nn.tanh(options) end

---@class tl.NnWassersteinLossOptions
---@field gradient_scale? number # this loss's weight among several (default 1)
---@field add_to? tl.Tensor # another loss's gradient by x, to add this one to in place

---The mean of -target x, which is also a hinge GAN's loss for its generator.
---@param x tl.Tensor # the network's output
---@param target number|tl.Tensor # of the same shape, or one number for all
---@param options? tl.NnWassersteinLossOptions
---@return number # the loss
---@return tl.Tensor # its gradient by x
function tl.nn.wasserstein_loss(x, target, options) end

---A tensor of ones.
---@param shape (integer)[] # the extent of each axis
---@param dtype? "float32"|"float64" # the type of the numbers (default float64)
---@return tl.Tensor # a new tensor
function tl.ones(shape, dtype) end

---@class tl.PairedOptions
---@field baseline? string # its row's name; by default the first
---@field metric? string # by default the first
---@field score? string # the column: "mean", "all", "defect_1"... (default mean)
---@field scale? "ratio"|"difference" # how a gain is measured (default ratio)
---@field confidence? number # of the interval (default 0.95)

---Each method against a baseline on the same plates, with an interval for its gain.
---@param tables (tl.Table)[]|tl.Table # a comparison for each plate, or a batch's summary
---@param options? tl.PairedOptions
---@return tl.Table # a row for each other method
function tl.paired(tables, options) end

---@class tl.PcaOptions
---@field components? integer # how many to keep; by default 2, if X has room for 2
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Principal component analysis.
---@param X tl.Tensor # [samples, features], float32 or float64
---@param options? tl.PcaOptions
---@return tl.Pca # the scores and the components
function tl.pca(X, options) end

---@class tl.PctOptions
---@field components? integer # how many images; by default 6, or as many as the frames hold
---@field normalize? "frame"|"pixel"|"minmax"|"percentile" # standardise each frame, or each pixel; or scale each frame by its extremes, or by its 0.1 and 99.9 percentiles, and subtract each pixel's mean (default frame)
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Principal component thermography: the leading components, with pixels as samples.
---@param seq tl.Sequence # the recording
---@param options? tl.PctOptions
---@return tl.Result # the images, the options as used, and the method's figures
function tl.pct(seq, options) end

tl.plot = {}

---@class tl.PlotBarOptions
---@field title? string|false # shown above; false for none
---@field x_label? string # the name of the horizontal axis
---@field y_label? string # the name of the vertical axis
---@field x_range? number[] # the ends of the horizontal axis; by default all is shown
---@field y_range? number[] # the ends of the vertical axis
---@field width? number # of the page, in points, 72 to the inch (default 420)
---@field height? number # in points (default 280)
---@field legend? "above"|"below"|"right"|"top left"|"top right"|"bottom left"|"bottom right"|"none" # its place; the corners are inside the plot (default above)
---@field categories? (string)[] # a name for each group; by default its number

---Bars from 0, in a group for each category with one bar of each series.
---@param series { y: tl.Tensor|(number)[], name?: string, color?: string, spread?: tl.Tensor|(number)[] }|tl.Tensor|(number)[]|tl.Curve|({ y: tl.Tensor|(number)[], name?: string, color?: string, spread?: tl.Tensor|(number)[] }|tl.Tensor|(number)[]|tl.Curve)[] # what to draw
---@param options? tl.PlotBarOptions
---@return tl.Figure # to save or show
function tl.plot.bar(series, options) end

---@class tl.PlotDensityOptions
---@field title? string|false # shown above; false for none
---@field x_label? string # the name of the horizontal axis
---@field y_label? string # the name of the vertical axis
---@field x_range? number[] # the ends of the horizontal axis; by default all is shown
---@field y_range? number[] # the ends of the vertical axis
---@field width? number # of the page, in points, 72 to the inch (default 420)
---@field height? number # in points (default 280)
---@field legend? "above"|"below"|"right"|"top left"|"top right"|"bottom left"|"bottom right"|"none" # its place; the corners are inside the plot (default above)

---The density of each series' values, as tl.kde estimates it.
---@param series { values: tl.Tensor|tl.Tensor|(number)[], name?: string, color?: string }|tl.Tensor|(number)[]|tl.Curve|({ values: tl.Tensor|tl.Tensor|(number)[], name?: string, color?: string }|tl.Tensor|(number)[]|tl.Curve)[] # what to draw
---@param options? tl.PlotDensityOptions
---@return tl.Figure # to save or show
function tl.plot.density(series, options) end

---@class tl.PlotGridOptions
---@field title? string|false # shown above; false for none
---@field columns? integer # panels in a row; by default, what makes a good page

---Figures side by side, row by row, as one figure.
---@param panels (tl.Figure)[] # any figures, grids too
---@param options? tl.PlotGridOptions
---@return tl.Figure # to save or show
function tl.plot.grid(panels, options) end

---@class tl.PlotHistogramOptions
---@field title? string|false # shown above; false for none
---@field x_label? string # the name of the horizontal axis
---@field y_label? string # the name of the vertical axis
---@field x_range? number[] # the ends of the horizontal axis; by default all is shown
---@field y_range? number[] # the ends of the vertical axis
---@field width? number # of the page, in points, 72 to the inch (default 420)
---@field height? number # in points (default 280)
---@field legend? "above"|"below"|"right"|"top left"|"top right"|"bottom left"|"bottom right"|"none" # its place; the corners are inside the plot (default above)
---@field bins? integer # by default twice the cube root of the largest count
---@field density? boolean # give each series an area of 1, so that a small defect shows beside the sound area (default false)

---How many of each series' values lie in each of some equal bins.
---@param series { values: tl.Tensor|tl.Tensor|(number)[], name?: string, color?: string }|tl.Tensor|(number)[]|tl.Curve|({ values: tl.Tensor|tl.Tensor|(number)[], name?: string, color?: string }|tl.Tensor|(number)[]|tl.Curve)[] # what to draw
---@param options? tl.PlotHistogramOptions
---@return tl.Figure # to save or show
function tl.plot.histogram(series, options) end

---@class tl.PlotImageOptions
---@field title? string|false # shown above; false for none
---@field labels? tl.Tensor # defects to outline: k > 0 marks defect k
---@field numbered? boolean # write each defect's number beside it (default false)
---@field percentile? number # this percentage of the pixels lies beyond each end of the colour scale (default 0.5)
---@field size? number # an image's longer side in points; by default one that keeps the pixels sharp
---@field colormap? "viridis"|"inferno"|"jet"|"diverging"|"grey" # viridis and inferno are perceptually uniform; diverging has 0 as white (default viridis)
---@field range? number[] # the values at the ends of the colour scale, in place of percentiles
---@field unit? string # written beside the colour bar
---@field pixel_mm? number # the side of a pixel, for a scale bar

---One image with axes and a colour bar. Pixels that are NaN or infinite are left grey.
---@param image tl.Tensor # the values
---@param options? tl.PlotImageOptions
---@return tl.Figure # to save or show
function tl.plot.image(image, options) end

---@class tl.PlotLineOptions
---@field title? string|false # shown above; false for none
---@field x_label? string # the name of the horizontal axis
---@field y_label? string # the name of the vertical axis
---@field x_range? number[] # the ends of the horizontal axis; by default all is shown
---@field y_range? number[] # the ends of the vertical axis
---@field width? number # of the page, in points, 72 to the inch (default 420)
---@field height? number # in points (default 280)
---@field legend? "above"|"below"|"right"|"top left"|"top right"|"bottom left"|"bottom right"|"none" # its place; the corners are inside the plot (default above)
---@field x_log? boolean # a log scale, which leaves out what is not positive (default false)
---@field y_log? boolean # likewise (default false)
---@field markers? boolean # a shape of its own for each series, for print in grey; false leaves lines bare

---Lines through points, with a gap at each value that is NaN or infinite.
---@param series { y: tl.Tensor|(number)[], x?: tl.Tensor|(number)[], name?: string, color?: string, labels?: (string|number)[], marker?: "none"|"circle"|"square"|"triangle"|"diamond"|"cross", spread?: tl.Tensor|(number)[], dashed?: boolean }|tl.Tensor|(number)[]|tl.Curve|({ y: tl.Tensor|(number)[], x?: tl.Tensor|(number)[], name?: string, color?: string, labels?: (string|number)[], marker?: "none"|"circle"|"square"|"triangle"|"diamond"|"cross", spread?: tl.Tensor|(number)[], dashed?: boolean }|tl.Tensor|(number)[]|tl.Curve)[] # what to draw
---@param options? tl.PlotLineOptions
---@return tl.Figure # to save or show
function tl.plot.line(series, options) end

---@class tl.PlotRgbOptions
---@field title? string|false # shown above; false for none
---@field labels? tl.Tensor # defects to outline: k > 0 marks defect k
---@field numbered? boolean # write each defect's number beside it (default false)
---@field percentile? number # this percentage of the pixels lies beyond each end of the colour scale (default 0.5)
---@field size? number # an image's longer side in points; by default one that keeps the pixels sharp
---@field pixel_mm? number # the side of a pixel, for a scale bar

---Three images as the red, green and blue of one, each scaled on its own.
---@param channels tl.Tensor # [3, rows, cols]
---@param options? tl.PlotRgbOptions
---@return tl.Figure # to save or show
function tl.plot.rgb(channels, options) end

---@class tl.PlotScatterOptions
---@field title? string|false # shown above; false for none
---@field x_label? string # the name of the horizontal axis
---@field y_label? string # the name of the vertical axis
---@field x_range? number[] # the ends of the horizontal axis; by default all is shown
---@field y_range? number[] # the ends of the vertical axis
---@field width? number # of the page, in points, 72 to the inch (default 420)
---@field height? number # in points (default 280)
---@field legend? "above"|"below"|"right"|"top left"|"top right"|"bottom left"|"bottom right"|"none" # its place; the corners are inside the plot (default above)
---@field x_log? boolean # a log scale, which leaves out what is not positive (default false)
---@field y_log? boolean # likewise (default false)
---@field markers? boolean # a shape of its own for each series, for print in grey; false leaves lines bare

---Points, smaller and fainter the more there are.
---@param series { y: tl.Tensor|(number)[], x?: tl.Tensor|(number)[], name?: string, color?: string, labels?: (string|number)[], marker?: "none"|"circle"|"square"|"triangle"|"diamond"|"cross" }|tl.Tensor|(number)[]|tl.Curve|({ y: tl.Tensor|(number)[], x?: tl.Tensor|(number)[], name?: string, color?: string, labels?: (string|number)[], marker?: "none"|"circle"|"square"|"triangle"|"diamond"|"cross" }|tl.Tensor|(number)[]|tl.Curve)[] # what to draw, the last on top
---@param options? tl.PlotScatterOptions
---@return tl.Figure # to save or show
function tl.plot.scatter(series, options) end

---@class tl.PlotSheetOptions
---@field title? string|false # shown above; false for none
---@field labels? tl.Tensor # defects to outline: k > 0 marks defect k
---@field numbered? boolean # write each defect's number beside it (default false)
---@field percentile? number # this percentage of the pixels lies beyond each end of the colour scale (default 0.5)
---@field size? number # an image's longer side in points; by default one that keeps the pixels sharp
---@field colormap? "viridis"|"inferno"|"jet"|"diverging"|"grey" # viridis and inferno are perceptually uniform; diverging has 0 as white (default viridis)
---@field range? number[] # the values at the ends of the colour scale, in place of percentiles
---@field unit? string # written beside the colour bar
---@field names? (string)[] # one for each image; by default their numbers
---@field units? (string)[] # one for each image's colour bar, in place of `unit`
---@field shared? boolean # one colour scale and one bar for all the images (default false)
---@field pixel_mm? number # the side of a pixel, for a scale bar
---@field columns? integer # panels in a row; by default, what makes a good page

---Several images, each with its name and colour bar.
---@param images tl.Tensor|(tl.Tensor)[] # in order
---@param options? tl.PlotSheetOptions
---@return tl.Figure # to save or show
function tl.plot.sheet(images, options) end

---@class tl.PlsrOptions
---@field components? integer # the latent ones; by default 2, if X has room for 2
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Partial least squares regression (PLS2), with X and Y centred and not scaled.
---@param X tl.Tensor # [samples, features], float32 or float64
---@param Y tl.Tensor|tl.Tensor # [samples, targets]; a vector is one target
---@param options? tl.PlsrOptions
---@return tl.Plsr # the model
function tl.plsr(X, Y, options) end

---@class tl.PodOptions
---@field sizes tl.Tensor|(number)[] # each flaw's true size, in any one unit
---@field hits? tl.Tensor|(boolean|number)[] # for each flaw, true or 1 if it was found, and else false or 0
---@field signals? tl.Tensor|(number)[]|tl.Tensor|((number)[])[] # in place of hits: each flaw's signal, or its row of repeated ones
---@field threshold? number # the signal above which a flaw is called
---@field floor? number # a signal at or below this is lost in the noise, and is censored
---@field ceiling? number # a signal at or above this is saturated, and is censored
---@field log? boolean # fit against the logarithm of the size (default true)

---The probability of detection against size, with a90/95, from hits or from signals.
---@param options tl.PodOptions
---@return tl.Pod # a50, a90, a90_95 and the curve
function tl.pod(options) end

---@class tl.PptOptions
---@field harmonics? integer # how many multiples of 1 / duration; by default 6
---@field frequencies? (number)[] # in hertz, in place of the harmonics
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Pulsed phase thermography: the phase and amplitude of each pixel's Fourier transform.
---@param seq tl.Sequence # the recording
---@param options? tl.PptOptions
---@return tl.Ppt # the images, the options as used, and the method's figures
function tl.ppt(seq, options) end

---@class tl.RandOptions
---@field seed? integer # by default the next of the stream that tl.seed restarts
---@field dtype? "float32"|"float64" # the type of the numbers (default float64)

---A tensor of uniform numbers, at least 0 and below 1.
---@param shape (integer)[] # the extent of each axis
---@param options? tl.RandOptions
---@return tl.Tensor # a new tensor
function tl.rand(shape, options) end

---@class tl.RandnOptions
---@field seed? integer # by default the next of the stream that tl.seed restarts
---@field dtype? "float32"|"float64" # the type of the numbers (default float64)

---A tensor of standard normal numbers.
---@param shape (integer)[] # the extent of each axis
---@param options? tl.RandnOptions
---@return tl.Tensor # a new tensor
function tl.randn(shape, options) end

---@class tl.ReadOptions
---@field fps? number # frames per second
---@field times? tl.Tensor # seconds, one for each frame
---@field unit? string # of the values
---@field pixel_mm? number # the side of a pixel on the part
---@field lamp? tl.Tensor # the lamp's signal, one value for each frame
---@field frame_axis? integer # arrays: the axis of time, counted from 1 in the shape that NumPy, h5py or MATLAB prints
---@field frames? integer[] # the first and last frame to read
---@field step? integer # reads every step-th frame; fps stays that of the file (default 1)
---@field crop? { x?: integer, y?: integer, width?: integer, height?: integer } # the rectangle to read: x, y, width, height
---@field pattern? string # the files to take of a folder or list, such as "frame_*.csv"
---@field scale? number # multiplies the stored values, as 0.04 does for FLIR's linear TIFF
---@field offset? number # is added after the scale, such as -273.15
---@field variable? string # MATLAB, HDF5, NPZ: the array to take, such as "result.cube"
---@field series? integer|"all" # TIFF: which of several recordings in a file to take, or "all" as one
---@field swap_bytes? boolean # PNG: the low byte comes first, as FLIR's cameras write it
---@field separator? string # text: what stands between values, if it is not to be detected
---@field decimal? "."|"," # text: the decimal mark, if it is not to be detected
---@field numbering? "none"|"top"|"left"|"both" # text: the edges of the table that number its columns or rows, if that is not to be detected
---@field frame_rows? integer # text: how many rows make a frame, if that is not to be detected
---@field frame_shape? integer[] # text: the rows and columns of a frame, also if a line holds one
---@field skip_lines? integer # text: how many lines at the top are no rows of the table
---@field raw_shape? integer[] # takes the file as bare numbers, in frames of { rows, cols }
---@field raw_type? "uint8"|"uint16"|"uint32"|"uint64"|"int8"|"int16"|"int32"|"int64"|"float32"|"float64" # of the bare numbers
---@field raw_big_endian? boolean # the bare numbers have their highest byte first
---@field raw_header_bytes? integer # to skip before the bare numbers
---@field raw_frame_header_bytes? integer # to skip before each frame of bare numbers
---@field whole_frames? boolean # leaves out a last frame that is cut short
---@field emissivity? number # FLIR: of the part, in place of the file's
---@field reflected_c? number # FLIR: the temperature that the part reflects
---@field distance_m? number # FLIR: from the camera to the part
---@field air_c? number # FLIR: the temperature of the air
---@field humidity? number # FLIR: of the air, as a fraction
---@field window_c? number # FLIR: the temperature of a window in between
---@field window_transmission? number # FLIR: of that window
---@field counts? boolean # FLIR: gives the sensor's counts, not temperatures
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---A recording from a file, a folder of frames or a list of files.
---@param path string|(string)[] # a file, a folder or files
---@param options? tl.ReadOptions
---@return tl.Sequence # the recording, as float32
function tl.read(path, options) end

---Reads back what tl.inspect wrote. A newer version of the format is refused.
---@param path string # a result.json, or the folder that holds it
---@return tl.Inspection # the same as tl.inspect returned
function tl.read_inspection(path) end

---@class tl.ReadLabelsOptions
---@field split? boolean # number the connected parts; by default only for a mask
---@field invert? boolean # black marks the defects
---@field variable? string # MATLAB, HDF5, NPZ: the array to take, if there are several images
---@field ignore? number # the value that marks pixels to leave out

---A label image from any file that tl.load reads.
---@param path string # the file
---@param options? tl.ReadLabelsOptions
---@return tl.Tensor # [rows, cols], float32: 0 sound, k defect k, negative ignored
function tl.read_labels(path, options) end

---Opens a table that was saved as JSON, such as a comparison or a batch's summary.
---@param path string # the file
---@return tl.Table # the table; a figure that was not finite is nil
function tl.read_table(path) end

---Applies an inspector's decisions to an inspection, and rewrites its report.
---@param folder string # what tl.inspect wrote
---@param decisions? string|{ reviewer: string, decisions: table, saved?: string } # the file that review.html saved, or its fields; by default the folder's review.json
---@return tl.Inspection # what result.json now holds
---@return string? # the folder to which earlier results were moved, if they were
function tl.review(folder, decisions) end

---Writes a tensor as .npy, .tif, .csv or .mat, with every digit.
---@param path string # its ending picks the format
---@param t tl.Tensor # for CSV, a vector or a matrix
function tl.save(path, t) end

---Restarts the stream that tl.randn, tl.rand and new layers use if given no seed.
---@param seed integer # any integer
function tl.seed(seed) end

---@class tl.SequenceOptions
---@field fps? number # frames per second
---@field times? tl.Tensor # seconds, one for each frame
---@field unit? string # of the values
---@field pixel_mm? number # the side of a pixel on the part
---@field lamp? tl.Tensor # the lamp's signal, one value for each frame

---A sequence from a tensor of frames.
---@param frames tl.Tensor # shared if float32, and otherwise converted
---@param options? tl.SequenceOptions
---@return tl.Sequence # the sequence
function tl.sequence(frames, options) end

---The vector instructions in use. The variable THERMOLUA_SIMD forces a lesser set.
---@return "avx512"|"avx2"|"portable" # the set's name
function tl.simd() end

---@class tl.SimulateOptions
---@field preset? "drops"|"faint"|"fasteners"|"fixture"|"flat"|"honeycomb"|"impact"|"random"|"sound"|"specimen1"|"specimen2"|"standard"|"stringer" # one of the papers' specimens, or a part drawn from the seed
---@field defects? ({ shape?: "circle"|"square"|"rectangle"|"diamond"|"trapezoid"|"polygon", x?: number, y?: number, size_mm?: number, height_mm?: number, points?: ((number)[])[], mask?: tl.Tensor, depth_mm: number, resistance?: number, material?: "air"|"aluminium"|"aluminium_2024_t3"|"aluminium_6061_t6"|"aluminium_7075_t6"|"aluminium_pure"|"cfrp"|"copper_pure"|"epoxy"|"gfrp"|"iron_pure"|"paint"|"pmma"|"ptfe"|"stainless"|"stainless_304"|"steel"|"steel_carbon"|"titanium"|"titanium_6al4v"|"titanium_pure"|"water"|{ conductivity: number, lateral_conductivity?: number, heat_capacity: number }, thickness_mm?: number })[] # each with an outline, a depth, and a resistance or an insert
---@field labels? tl.Tensor # the defects' outlines as an image: k where defect k is
---@field regions? ({ shape?: "circle"|"square"|"rectangle"|"diamond"|"trapezoid"|"polygon", x?: number, y?: number, size_mm?: number, height_mm?: number, points?: ((number)[])[], mask?: tl.Tensor, material: "air"|"aluminium"|"aluminium_2024_t3"|"aluminium_6061_t6"|"aluminium_7075_t6"|"aluminium_pure"|"cfrp"|"copper_pure"|"epoxy"|"gfrp"|"iron_pure"|"paint"|"pmma"|"ptfe"|"stainless"|"stainless_304"|"steel"|"steel_carbon"|"titanium"|"titanium_6al4v"|"titanium_pure"|"water"|{ conductivity: number, lateral_conductivity?: number, heat_capacity: number }, depth_mm?: number, thickness_mm?: number })[] # sound structure of other materials, such as fasteners
---@field frames? integer # in all; by default the cold ones and 150, or the preset's
---@field rows? integer # of a frame; 120 unless the preset has its own
---@field cols? integer # of a frame; 160 unless the preset has its own
---@field cold_frames? integer # frames before the heating; 5 unless the preset has its own
---@field fps? number # frames per second; 30 unless the preset has its own
---@field pixel_mm? number # the side of a pixel on the plate; 1 unless the preset has its own
---@field margin_mm? number # how far the plate reaches beyond the frame; 0 unless the preset has its own
---@field thickness_mm? number|tl.Tensor # of the plate; an image has 0 where there is none; 10 unless the preset has its own
---@field material? "air"|"aluminium"|"aluminium_2024_t3"|"aluminium_6061_t6"|"aluminium_7075_t6"|"aluminium_pure"|"cfrp"|"copper_pure"|"epoxy"|"gfrp"|"iron_pure"|"paint"|"pmma"|"ptfe"|"stainless"|"stainless_304"|"steel"|"steel_carbon"|"titanium"|"titanium_6al4v"|"titanium_pure"|"water"|{ conductivity: number, lateral_conductivity?: number, heat_capacity: number } # of the plate; cfrp unless the preset has its own
---@field coating_mm? number # how much of the thickness is paint; 0 unless the preset has its own
---@field absorptivity? number|tl.Tensor # multiplies the light that is absorbed; 1 unless the preset has its own
---@field emissivity? number|tl.Tensor # multiplies the rise that the camera sees; 1 unless the preset has its own
---@field excitation? tl.Excitation|tl.HeatingKind # the course of the heating; flash unless the preset has its own
---@field rise_k? number # of a thick sound plate in the first frame after a flash, or as other heating ends; 15 unless the preset has its own
---@field ambient_c? number # the temperature before the heating; 23 unless the preset has its own
---@field afterglow_s? number # the time constant of the lamp's glow; 1 unless the preset has its own
---@field flash_ms? number # the length of a flash; 2 unless the preset has its own
---@field uneven_heating? number # relative deviation of the lamp's light; 0.1 unless the preset has its own
---@field mottle? number # relative deviation of the absorptivity; 0 unless the preset has its own
---@field texture? number # relative deviation of the emissivity; 0.02 unless the preset has its own
---@field heat_loss? number # W/m²K, from each face to the room; 0 unless the preset has its own
---@field afterglow_k? number|tl.Tensor # the peak of the lamp's reflection; 0 unless the preset has its own
---@field shake_px? number # deviation of each frame's place, in x and in y; 0 unless the preset has its own
---@field drift_px? number # how far the picture has slid by the last frame; 0 unless the preset has its own
---@field blur_px? number # the lens's Gaussian deviation; 0 unless the preset has its own
---@field noise_k? number # deviation of each reading; 0.05 unless the preset has its own
---@field fixed_pattern_k? number # deviation of the pixels' offsets; 0.02 unless the preset has its own
---@field stripes_k? number # deviation of the columns' offsets, and of their flicker; 0.02 unless the preset has its own
---@field quantisation_k? number # the step between readings; 0.01 unless the preset has its own
---@field dead_pixels? integer # how many pixels do not respond; 0 unless the preset has its own
---@field lamp? { x: number, y: number } # where the heating is strongest; by default drawn from the seed
---@field ideal? boolean # sets the options from flash_ms to dead_pixels to 0, unless given (default false)
---@field shot? integer # another number gives the same design with a new lamp, surface and noise (default 1)
---@field seed? integer # starts the random numbers (default 1)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---A simulated recording of a heated part, and the truth about its defects.
---@param options? tl.SimulateOptions
---@return tl.Sequence # the recording, in °C
---@return tl.Truth # its labels and defects
function tl.simulate(options) end

---@class tl.SmoothOptions
---@field mask? tl.Tensor # positive where pixels count; others are filled from those, or 0

---An image, or each image of a stack, smoothed by a Gaussian.
---@param images tl.Tensor|tl.Tensor # what to filter
---@param sigma_px number # the Gaussian's standard deviation
---@param options? tl.SmoothOptions
---@return tl.Tensor # float32, of the same shape
function tl.smooth(images, sigma_px, options) end

tl.sngan = {}

---@class tl.SnganFidelityOptions
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)

---The nearness and spread of generated frames.
---@param seq tl.Sequence # the recording
---@param generated tl.Tensor # frames of the recording's size
---@param options? tl.SnganFidelityOptions
---@return tl.Fidelity # the two figures
function tl.sngan.fidelity(seq, generated, options) end

---A model from a file that gan:save wrote.
---@param path string # the file
---@return tl.Sngan # the model, ready to generate or to go on training
function tl.sngan.load(path) end

---@class tl.SnganNewOptions
---@field rows integer # of a frame
---@field cols integer # of a frame
---@field recipe? "timed"|"gmlt"|"gkpct" # how to train: ours, which uses the order of the frames, or as in either paper (default timed)
---@field width? integer # channels of the narrowest layer (default 8)
---@field rate? number # the learning rate of both networks; by default the recipe's
---@field batch? integer # frames in each training step (default 5)
---@field pixel_weight? number # of the timed recipe's squared error against its adversarial loss; by default 10000
---@field ema_decay? number # for each step, of a moving average of the generator's weights to generate with; 0 for none (default 0)
---@field seed? integer # starts the random numbers (default 1)

---An untrained model for frames of one size.
---@param options tl.SnganNewOptions
---@return tl.Sngan # the model
function tl.sngan.new(options) end

---Tensors of one shape joined along a new axis, as images are into a stack.
---@param parts (tl.Tensor)[] # all of one shape
---@param axis? integer # where the new axis goes (default 1)
---@return tl.Tensor # a new tensor, float64 if any part is
function tl.stack(parts, axis) end

---@class tl.StitchOptions
---@field false_alarms? number # the chance that a sound part gets any indication (default 0.01)
---@field thickness_mm? number|(number)[] # nominal: one number, or a list of those that the part has. What disagrees is damage
---@field diffusivity? number # mm²/s, through the thickness
---@field material? "air"|"aluminium"|"aluminium_2024_t3"|"aluminium_6061_t6"|"aluminium_7075_t6"|"aluminium_pure"|"cfrp"|"copper_pure"|"epoxy"|"gfrp"|"iron_pure"|"paint"|"pmma"|"ptfe"|"stainless"|"stainless_304"|"steel"|"steel_carbon"|"titanium"|"titanium_6al4v"|"titanium_pure"|"water"|{ conductivity: number, lateral_conductivity?: number, heat_capacity: number } # gives a typical diffusivity, and turns contrast into resistance
---@field coating_mm? number # the paint's thickness; depths and thicknesses count from the outer surface
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---One map and one list of defects from several shots of a part.
---@param shots ({ seq: tl.Sequence, x_mm?: number, y_mm?: number, mask?: tl.Tensor, reference?: tl.Sequence, thickness_mm?: number|(number)[]|tl.Tensor })[] # the recordings, each with its place
---@param options? tl.StitchOptions
---@return tl.Detection # of the whole; each defect also lists its `shots`
function tl.stitch(shots, options) end

---@class tl.SweepOptions
---@field method? string|table|function # the method to run, or several
---@field methods? (string|table|function)[] # the same, as tl.compare calls it
---@field metrics? ("snr"|"dbs"|"lpsd"|function|{ name: string, run: function, better?: "higher"|"lower" })[] # the figures to give; in Lua also your own, as for tl.metrics.best
---@field seeds? integer|(integer)[] # how many seeds to run, counting from `seed`, or a list of them (default 1)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal
---@field prepare? boolean|(boolean)[] # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field kind? "absolute"|"relative"|"normalised"|("absolute"|"relative"|"normalised")[] # contrast: of contrast, by default "absolute"
---@field labels? tl.Tensor|(tl.Tensor)[] # contrast: S is the mean where these are 0; without them, the frame's median
---@field smooth_px? number|(number)[] # smooth the images by this much before they are scored
---@field reference? integer|tl.Sequence|(integer|tl.Sequence)[] # dac: a frame in which no defect shows yet; by default the first with a tenth of the highest rise. detect: a shot of a sound part of the same design
---@field false_alarms? number|(number)[] # detect: the chance that a sound part gets any indication, by default 0.01
---@field mask? tl.Tensor|(tl.Tensor)[] # detect: positive on the part; by default, whatever was heated
---@field thickness_mm? number|(number)[]|tl.Tensor|number|tl.Tensor|(number|(number)[]|tl.Tensor|number|tl.Tensor)[] # detect: nominal: one number, a list of those that the part has, or an image. What disagrees is damage. diffusivity_map: of the part: one number, or an image
---@field diffusivity? number|(number)[] # detect, thickness_map: mm²/s, through the thickness
---@field material? "air"|"aluminium"|"aluminium_2024_t3"|"aluminium_6061_t6"|"aluminium_7075_t6"|"aluminium_pure"|"cfrp"|"copper_pure"|"epoxy"|"gfrp"|"iron_pure"|"paint"|"pmma"|"ptfe"|"stainless"|"stainless_304"|"steel"|"steel_carbon"|"titanium"|"titanium_6al4v"|"titanium_pure"|"water"|{ conductivity: number, lateral_conductivity?: number, heat_capacity: number }|("air"|"aluminium"|"aluminium_2024_t3"|"aluminium_6061_t6"|"aluminium_7075_t6"|"aluminium_pure"|"cfrp"|"copper_pure"|"epoxy"|"gfrp"|"iron_pure"|"paint"|"pmma"|"ptfe"|"stainless"|"stainless_304"|"steel"|"steel_carbon"|"titanium"|"titanium_6al4v"|"titanium_pure"|"water"|{ conductivity: number, lateral_conductivity?: number, heat_capacity: number })[] # detect, thickness_map: gives a typical diffusivity, and turns contrast into resistance
---@field coating_mm? number|(number)[] # detect, diffusivity_map, thickness_map: the paint's thickness; depths and thicknesses count from the outer surface
---@field normalize? "frame"|"pixel"|"minmax"|"percentile"|("frame"|"pixel"|"minmax"|"percentile")[] # gkpct, kpct: standardise each frame, or each pixel; or scale each frame by its extremes, or by its 0.1 and 99.9 percentiles, and subtract each pixel's mean, by default "minmax". gpct, pct: standardise each frame, or each pixel; or scale each frame by its extremes, or by its 0.1 and 99.9 percentiles, and subtract each pixel's mean, by default "frame"
---@field tau? number|(number)[] # gkpct, kpct: the kernel is exp(-squared distance / tau); by default 32 times the median squared distance
---@field components? integer|integer|(integer|integer)[] # gkpct, kpct: how many to find, by default 6. gmlt, gpct, mlt, pct: how many images; by default 6, or as many as the frames hold
---@field center? boolean|(boolean)[] # gkpct, kpct: centre the samples in the kernel's feature space, by default true
---@field solver? "landmarks"|"exact"|("landmarks"|"exact")[] # gkpct, kpct: landmarks approximate the kernel and check the result; exact takes time in samples squared, by default "landmarks"
---@field seed? integer # gkpct, gmlt, gpct, kpct: starts the random numbers, by default 1
---@field paper? boolean|(boolean)[] # gkpct: as in the GKPCT paper: center = false, normalize = "minmax", recipe = "gkpct", tau = 5.6, weight = 1. gmlt: as in the GMLT paper: neighbors = 5, recipe = "gmlt", weight = 1. gpct: as in the GKPCT paper: recipe = "gkpct", weight = 1. kpct: as in the GKPCT paper: center = false, normalize = "minmax", tau = 1.4. mlt: as in the GMLT paper: neighbors = 5
---@field generated? integer|(integer)[] # gkpct, gmlt, gpct: frames to append, by default 80
---@field augment? "gan"|"interpolated"|"smoothed"|function|{ label?: string, run: function, gan?: boolean }|("gan"|"interpolated"|"smoothed"|function|{ label?: string, run: function, gan?: boolean })[] # gkpct, gmlt, gpct: their source: the SNGAN, or as a control the real frames, interpolated or smoothed by 1.5 px; in Lua also your own function of (real, count), by default "gan"
---@field gan? tl.Sngan|(tl.Sngan)[] # gkpct, gmlt, gpct: a model trained on this recording, to use in place of a new one
---@field recipe? "timed"|"gmlt"|"gkpct"|("timed"|"gmlt"|"gkpct")[] # gkpct, gmlt, gpct: how to train: ours, which uses the order of the frames, or as in either paper, by default "timed"
---@field width? integer|(integer)[] # gkpct, gmlt, gpct: channels of the narrowest layer, by default 8
---@field rate? number|(number)[] # gkpct, gmlt, gpct: the learning rate of both networks; by default the recipe's
---@field batch? integer|(integer)[] # gkpct, gmlt, gpct: frames in each training step, by default 5
---@field pixel_weight? number|(number)[] # gkpct, gmlt, gpct: of the timed recipe's squared error against its adversarial loss; by default 10000
---@field ema_decay? number|(number)[] # gkpct, gmlt, gpct: for each step, of a moving average of the generator's weights to generate with; 0 for none, by default 0
---@field steps? integer|(integer)[] # gkpct, gmlt, gpct: of training, each on one batch; by default 200, but 4000 in the recipe "gmlt" and 15000 in "gkpct"
---@field weight? number|(number)[] # gkpct, gmlt, gpct: multiplies each generated frame's difference from their mean frame; by default so that they vary as much as the real ones
---@field noise? number|(number)[] # gkpct, gmlt, gpct: added to each generated frame, as a multiple of its difference from the real one at its place in time, by default 0
---@field neighbors? integer|(integer)[] # gmlt, mlt: of each frame; by default 5, or one for each generated frame, or all of fewer others
---@field regression? "pls"|"ols"|("pls"|"ols")[] # gmlt, mlt: partial least squares, or ordinary ones as in the earlier MLT, by default "pls"
---@field latent? integer|(integer)[] # gmlt, mlt: the latent components of PLS; by default as many as images, but with generated frames and without paper at most 3
---@field hz? number|(number)[] # lockin: the frequency; by default the one that preparation finds
---@field harmonics? integer|(integer)[] # ppt: how many multiples of 1 / duration; by default 6
---@field frequencies? (number)[]|((number)[])[] # ppt: in hertz, in place of the harmonics
---@field degree? integer|(integer)[] # tsr: of the polynomial, by default 5
---@field images? "rebuilt"|"first"|"second"|"coefficients"|("rebuilt"|"first"|"second"|"coefficients")[] # tsr: what the images are: the rebuilt frames, a derivative, or the coefficients, by default "rebuilt"
---@field background? "half"|"ring"|{ x?: integer, y?: integer, width?: integer, height?: integer }|tl.Tensor|("half"|"ring"|{ x?: integer, y?: integer, width?: integer, height?: integer }|tl.Tensor)[] # take only the sound pixels in each defect's half of the image (left or right), in a ring round it, in a rectangle or in a mask
---@field ring_px? number|(number)[] # the width of each ring (default 10)
---@field block? integer|(integer)[] # the side of a block, in pixels (default 10)

---As tl.compare, with a row for each value of the options that are given as lists.
---@param seq tl.Sequence # the recording
---@param labels tl.Tensor # 0 sound, k defect k, negative ignored
---@param options? tl.SweepOptions
---@return tl.Comparison # the table
function tl.sweep(seq, labels, options) end

---@class tl.TableOptions
---@field title? string # shown above
---@field notes? (string)[] # shown below
---@field settings? table # how it was made, to be saved with it and the version

---A table of your own figures, to print or to save.
---@param columns (string|{ key: string, title?: string, decimals?: integer, spread?: string, remark?: string, better?: "higher"|"lower", role?: "name"|"part"|"group"|"better"|"options"|"warnings" })[] # keys, or tables that also say how to show them
---@param rows (table)[] # each holds its values under those keys
---@param options? tl.TableOptions
---@return tl.Table # the table
function tl.table(columns, rows, options) end

---A tensor from nested tables of numbers.
---@param values table # rows of equal length
---@param dtype? "float32"|"float64" # the type of the numbers (default float64)
---@return tl.Tensor # a new tensor
function tl.tensor(values, dtype) end

---@class tl.ThicknessMapOptions
---@field diffusivity? number # mm²/s, through the thickness
---@field material? "air"|"aluminium"|"aluminium_2024_t3"|"aluminium_6061_t6"|"aluminium_7075_t6"|"aluminium_pure"|"cfrp"|"copper_pure"|"epoxy"|"gfrp"|"iron_pure"|"paint"|"pmma"|"ptfe"|"stainless"|"stainless_304"|"steel"|"steel_carbon"|"titanium"|"titanium_6al4v"|"titanium_pure"|"water"|{ conductivity: number, lateral_conductivity?: number, heat_capacity: number } # gives a typical diffusivity, and turns contrast into resistance
---@field coating_mm? number # the paint's thickness; depths and thicknesses count from the outer surface
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Each pixel's thickness in mm, and its standard deviation, under any heating.
---@param seq tl.Sequence # the recording
---@param options? tl.ThicknessMapOptions
---@return tl.Result # the images, the options as used, and the method's figures
function tl.thickness_map(seq, options) end

---Reads or sets the number of threads. It starts at the number of usable processors.
---@param count? integer # the new number
---@return integer # the number now in force
function tl.threads(count) end

---@class tl.TsneOptions
---@field components? integer # the dimensions of the map (default 2)
---@field perplexity? number # about how many neighbours count; by default a third of the other samples, at most 30
---@field iterations? integer # the steps of gradient descent (default 1000)
---@field seed? integer # starts the random numbers (default 1)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Exact t-SNE. Time and memory grow with the square of the number of samples.
---@param X tl.Tensor # [samples, features], float32 or float64
---@param options? tl.TsneOptions
---@return tl.Tsne # the map
function tl.tsne(X, options) end

---@class tl.TsrOptions
---@field degree? integer # of the polynomial (default 5)
---@field images? "rebuilt"|"first"|"second"|"coefficients" # what the images are: the rebuilt frames, a derivative, or the coefficients (default rebuilt)
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Thermographic signal reconstruction: each pixel's ln(rise) as a polynomial in ln(t).
---@param seq tl.Sequence # the recording
---@param options? tl.TsrOptions
---@return tl.Tsr # the images, the options as used, and the method's figures
function tl.tsr(seq, options) end

---Items from a where the condition is not 0, and from b elsewhere.
---@param condition tl.Tensor # as from t:gt(0)
---@param a number|tl.Tensor # where it holds
---@param b number|tl.Tensor # where it does not
---@return tl.Tensor # a new tensor
function tl.where(condition, a, b) end

---A tensor of zeros.
---@param shape (integer)[] # the extent of each axis
---@param dtype? "float32"|"float64" # the type of the numbers (default float64)
---@return tl.Tensor # a new tensor
function tl.zeros(shape, dtype) end

---The state of Adam for one network.
---@class tl.Adam
---@field network tl.Layer # what it trains
---@field rate number # may be changed between steps
---@field beta1 number # as given
---@field beta2 number # as given
---@field steps integer # taken so far
local adam = {}

---Updates the network's parameters from their gradients, and clears those.
function adam:step() end

---A batch's summary, or the list of its units, with what became of them.
---@class tl.Batch: tl.Table
---@field ran integer # how many units this call ran
---@field counts table<string, integer> # how many units are "done", "failed" and "to do"
---@field problems string[] # why units failed, each cause once
---@field earlier string? # the folder to which an earlier summary was moved, if it was
local batch = {}

---A list with one tl.Change for each damage, whose `status` says what became of it.
---@class tl.Changes
---@field notes string[] # what bears on the whole comparison
---@field alignment { x_mm: number, y_mm: number, turn: number, pairs: integer } # how far the part had moved and turned (in degrees), and how many things showed that
---@field tolerance_mm number # the growth above which a damage counts as grown
---@field labels tl.Tensor # in the later pixels: k on change k, then or now; -1 not inspected now
---@field labels_before tl.Tensor # likewise, of the earlier damage alone
---@field pixel_mm number # of those pixels
local changes = {}

---@class tl.ChangesPlotOptions
---@field title? string|false # shown above; false for none
---@field size? number # the picture's longer side in points

---The later inspection's frame, with each damage numbered and coloured by its status.
---@param options? tl.ChangesPlotOptions
---@return tl.Figure # to save or show
function changes:plot(options) end

---The changes as a table, to print or to save.
---@return tl.Table # one row for each
function changes:table() end

---A table whose rows hold `metric`, `method`, `seeds` and the swept options, then `all` and `defect_1`, `defect_2`..., each with its `_sd` over the seeds and its `_image`; then the `mean` over the defects, the `options` as used and the method's `warnings`.
---@class tl.Comparison: tl.Table
---@field swept string[] # the names of the swept options
---@field runs tl.Run[] # each run's `setting`, `seed`, `scores`, `options` and `notes`, before any mean is taken
local comparison = {}

---@class tl.ComparisonPlotOptions
---@field metric? string # by default the table's first
---@field defect? integer|"all"|"mean" # its label; by default all together for lines, and every column for bars
---@field title? string|false # shown above; false for none
---@field x_label? string # the name of the horizontal axis
---@field y_label? string # the name of the vertical axis
---@field x_range? number[] # the ends of the horizontal axis; by default all is shown
---@field y_range? number[] # the ends of the vertical axis
---@field width? number # of the page, in points, 72 to the inch (default 420)
---@field height? number # in points (default 280)
---@field legend? "above"|"below"|"right"|"top left"|"top right"|"bottom left"|"bottom right"|"none" # its place; the corners are inside the plot (default above)
---@field x_log? boolean # a log scale, which leaves out what is not positive (default false)
---@field y_log? boolean # likewise (default false)
---@field markers? boolean # a shape of its own for each series, for print in grey; false leaves lines bare

---A sweep as a line for each method, or a comparison as bars, with the seeds' spread.
---@param options? tl.ComparisonPlotOptions
---@return tl.Figure # to save or show
function comparison:plot(options) end

---A cooling curve or a line profile.
---@class tl.Curve
---@field x tl.Tensor # [points], float64
---@field y tl.Tensor # [points], float64
---@field x_label string # with its unit
---@field y_label string # with its unit
---@field title string # where in the recording it lies
local curve = {}

---@class tl.CurvePlotOptions
---@field title? string|false # shown above; false for none
---@field x_label? string # the name of the horizontal axis
---@field y_label? string # the name of the vertical axis
---@field x_range? number[] # the ends of the horizontal axis; by default all is shown
---@field y_range? number[] # the ends of the vertical axis
---@field width? number # of the page, in points, 72 to the inch (default 420)
---@field height? number # in points (default 280)
---@field legend? "above"|"below"|"right"|"top left"|"top right"|"bottom left"|"bottom right"|"none" # its place; the corners are inside the plot (default above)
---@field x_log? boolean # a log scale, which leaves out what is not positive (default false)
---@field y_log? boolean # likewise (default false)
---@field markers? boolean # a shape of its own for each series, for print in grey; false leaves lines bare

---The curve as a figure, with its own title and names of axes unless others are given.
---@param options? tl.CurvePlotOptions
---@return tl.Figure # to save or show
function curve:plot(options) end

---@class tl.CurveSaveOptions
---@field title? string|false # shown above; false for none
---@field x_label? string # the name of the horizontal axis
---@field y_label? string # the name of the vertical axis
---@field x_range? number[] # the ends of the horizontal axis; by default all is shown
---@field y_range? number[] # the ends of the vertical axis
---@field width? number # of the page, in points, 72 to the inch (default 420)
---@field height? number # in points (default 280)
---@field legend? "above"|"below"|"right"|"top left"|"top right"|"bottom left"|"bottom right"|"none" # its place; the corners are inside the plot (default above)
---@field x_log? boolean # a log scale, which leaves out what is not positive (default false)
---@field y_log? boolean # likewise (default false)
---@field markers? boolean # a shape of its own for each series, for print in grey; false leaves lines bare
---@field dpi? number # of a PNG (default 144)
---@field width_mm? number # the page's exact width; the panels are laid out again to fill it, and the text keeps its size
---@field font_size? number # of the ticks' labels, in points; other text and the lines grow with it (default 8.5)

---Writes a figure (.png, .svg, .pdf), or the points as numbers (.csv).
---@param path string # its ending chooses the format
---@param options? tl.CurveSaveOptions
function curve:save(path, options) end

---@class tl.CurveShowOptions
---@field title? string|false # shown above; false for none
---@field x_label? string # the name of the horizontal axis
---@field y_label? string # the name of the vertical axis
---@field x_range? number[] # the ends of the horizontal axis; by default all is shown
---@field y_range? number[] # the ends of the vertical axis
---@field width? number # of the page, in points, 72 to the inch (default 420)
---@field height? number # in points (default 280)
---@field legend? "above"|"below"|"right"|"top left"|"top right"|"bottom left"|"bottom right"|"none" # its place; the corners are inside the plot (default above)
---@field x_log? boolean # a log scale, which leaves out what is not positive (default false)
---@field y_log? boolean # likewise (default false)
---@field markers? boolean # a shape of its own for each series, for print in grey; false leaves lines bare

---Draws the curve in the terminal.
---@param options? tl.CurveShowOptions
function curve:show(options) end

---A probability density on an even grid.
---@class tl.Density
---@field grid tl.Tensor # [points]
---@field density tl.Tensor # [points]
---@field bandwidth number # the standard deviation of the kernel
local kde = {}

---One defect's depth, or why it is not resolved.
---@class tl.Depth
---@field depth_mm number? # from the outer surface to the top of the defect
---@field depth_error_mm number? # one standard deviation; a given diffusivity counts as exact
---@field diffusivity number? # mm²/s, as used
---@field resistance_mm number? # the thickness of sound material that resists heat as much
---@field resistance number? # m²K/W, if a material is given
---@field reason string? # a sentence, in place of all the above
---@field curve tl.DepthCurve? # nil if no sound material is near
local depth = {}

---The defects found in a recording, the structure round them, and what was covered.
---@class tl.Detection: tl.Result
---@field map tl.Tensor # [rows, cols], in units of the sound area's noise; also images[1]
---@field labels tl.Tensor # [rows, cols]: 0 sound, k defect k, -1 not inspected
---@field threshold number # the score that the false-alarm rate demands
---@field defects tl.Defect[] # damage only, the strongest first
---@field zones tl.Zone[] # the sound structure: one for each thickness, the thinnest first
---@field features tl.Feature[] # what was seen and is not damage: marks, foil, holders and so on
---@field zone_labels tl.Tensor # [rows, cols]: k in zone k, and 0 where nothing was inspected
---@field depth_map tl.Tensor # [rows, cols]: mm to the first reflector; NaN where not resolved
---@field thickness_map tl.Tensor # [rows, cols]: as from tl.thickness_map; NaN where not known
local found = {}

---The defects as a table, to print or to save. Its columns are always the same.
---@return tl.Table # one row for each defect
function found:table() end

---Two figures on standardised frames. Each is nil if the real frames do not differ.
---@class tl.Fidelity
---@field nearness number? # from a generated frame to the nearest real one; lower is better
---@field spread number? # along the real frames' leading axes; 1 is right, and 0 is collapse
local fidelity = {}

---A drawing. It keeps its own copy of what it shows.
---@class tl.Figure
---@field title string? # as it was drawn
local figure = {}

---@class tl.FigureEncodeOptions
---@field dpi? number # of a PNG (default 144)
---@field width_mm? number # the page's exact width; the panels are laid out again to fill it, and the text keeps its size
---@field font_size? number # of the ticks' labels, in points; other text and the lines grow with it (default 8.5)

---The figure as the bytes of a file.
---@param format "png"|"svg"|"pdf" # named as the file's ending is
---@param options? tl.FigureEncodeOptions
---@return string # the bytes
function figure:encode(format, options) end

---@class tl.FigureSaveOptions
---@field dpi? number # of a PNG (default 144)
---@field width_mm? number # the page's exact width; the panels are laid out again to fill it, and the text keeps its size
---@field font_size? number # of the ticks' labels, in points; other text and the lines grow with it (default 8.5)

---Writes the figure as .png, .svg or .pdf.
---@param path string # its ending chooses the format
---@param options? tl.FigureSaveOptions
function figure:save(path, options) end

---Draws the figure in the terminal, without its bands and point labels.
function figure:show() end

---An undirected graph: two nodes are joined if either lists the other as a neighbour.
---@class tl.Graph
---@field neighbors tl.Tensor # [nodes, k]: each node's neighbours, the nearest first
---@field distances tl.Tensor # [nodes, k]: how far those are
local graph = {}

---What seq:check found. It holds only numbers, strings and tables of them.
---@class tl.Health
---@field frames integer # how many there are
---@field rows integer # of a frame
---@field cols integer # of a frame
---@field fps number? # the usual rate
---@field duration_s number? # from the first frame to the last
---@field unit string? # of the values
---@field pixel_mm number? # as in the sequence
---@field lowest number? # value of a good pixel
---@field highest number? # value of a good pixel
---@field prepared boolean # whether the sequence is
---@field excitation tl.Excitation # the heating that prepare would find
---@field first_warm_frame integer? # the first frame that it warmed
---@field flash integer? # the same, if it is a flash
---@field flash_s number? # its moment, on the clock of the times
---@field cold_frames integer # how many come before it
---@field saturation number? # the value at which the camera clips
---@field saturated_frames integer[] # in which over 0.1% of the pixels reach it
---@field blank_frames integer[] # mostly NaN, constant, or idle before a heating that is no flash
---@field torn_frames integer[] # of which a part is filler, or is left from the frame before
---@field repeated_frames integer[] # all but equal to the one before
---@field frozen_frames integer[] # three or more repeats in a row, as during a shutter's correction
---@field gaps { after: integer, missing: integer }[] # frames that the camera dropped
---@field shutter_steps tl.ShutterStep[] # changes of the camera's offset
---@field motion_px number # the largest shift of the camera; 0 if it is still
---@field quantum number # the step to which the values were rounded; 0 if none shows
---@field unmeasured_pixels integer # those that prepare can only fill in
---@field dead_pixels integer # how many pixels are faulty in any way
---@field faults table<tl.Fault, integer> # how many in each way
---@field faulty tl.FaultyPixel[] # the first thousand
---@field notes string[] # the reader's, and any of the check's own
local health = {}

---The lines of the printed report, for laying out in another way.
---@return { [1]: string, [2]: string }[] # each a heading and what was found
function health:findings() end

---What tl.inspect found, and how. It holds only what result.json does.
---@class tl.Inspection
---@field verdict tl.Verdict? # "accept", "reject" or "inconclusive"; nil without criteria
---@field reasons string[]? # why the part is not accepted
---@field criteria tl.Criteria? # as given
---@field identity tl.Identity? # as given
---@field defects tl.JudgedDefect[] # as from tl.detect, with lists in place of tensors and with verdicts; after a review, those that stand
---@field review tl.Review? # the decisions that tl.review applied
---@field automatic tl.Automatic? # the defects and the verdict before that review
---@field pixel_mm number? # the side of a pixel
---@field fingerprints tl.Fingerprints? # by which a review is known to be of this inspection
---@field zones tl.Zone[]? # as from tl.detect; version 1 of the format has none
---@field features tl.Feature[]? # likewise
---@field excitation tl.Excitation? # the heating, unless the frames were taken as they are
---@field threshold number # the score that the false-alarm rate demands
---@field info table<string, any> # the detection's own figures and notes
---@field score table? # as from tl.metrics.score, if labels were given
---@field input tl.InspectedInput # its name, and its files with their checksums
---@field window table? # as in the sequence: which part of the camera's frame it is
---@field health table # as from seq:check
---@field preparation tl.Preparation? # as in the prepared sequence
---@field options table<string, any> # of preparation and detection, as used
---@field metadata table<string, any>? # as given
---@field version string # of thermolua
---@field created string # the time in UTC, as in ISO 8601
local inspection = {}

---Coordinates whose distances match those along a graph of neighbours.
---@class tl.Isomap
---@field embedding tl.Tensor # [samples, components]
---@field eigenvalues tl.Tensor # each column's sum of squares
---@field pieces integer # into how many the graph fell, before they were joined
local isomap = {}

---The leading components of some samples under a Gaussian kernel.
---@class tl.KernelPca
---@field scores tl.Tensor # [samples, components]: sqrt(eigenvalue) x the unit eigenvector
---@field eigenvalues tl.Tensor # of the kernel matrix, largest first
---@field tau number # as used
---@field info table<string, any> # `solver`, its `landmarks` and `residual`, and `notes`
---@field model tl.KernelModel # what transform needs
local kpca = {}

---@class tl.KpcaTransformOptions
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---The scores of other samples.
---@param X tl.Tensor # [samples, features], float32 or float64
---@param options? tl.KpcaTransformOptions
---@return tl.Tensor # [samples, components]
function kpca:transform(X, options) end

---A layer of a neural network, or a sequence of them.
---@class tl.Layer
---@field description string # its kind and sizes
---@field dtype string? # what it computes in; if nil, the type of its input
---@field settings table # those that it was made with
---@field weight tl.Tensor # of a layer that has one, laid out as in PyTorch
---@field bias tl.Tensor # likewise
---@field weight_gradient tl.Tensor # summed over the backward passes since it was cleared
---@field bias_gradient tl.Tensor # likewise
---@field layers tl.Layer[] # those within it
---@field training boolean # true at first; batch norm and spectral norm heed it
local layer = {}

---@class tl.LayerBackwardOptions
---@field input? boolean # false spares finding the gradient by the input (default true)
---@field parameters? boolean # false leaves the layer's own as they are (default true)
---@field copy? boolean # false spares copying: the result then lasts only until the layer's next such pass (default true)

---Takes a gradient back through the latest forward pass, adding to the layer's own.
---@param gradient tl.Tensor # of the loss by the output
---@param options? tl.LayerBackwardOptions
---@return tl.Tensor # the gradient by the input; nil with input = false
function layer:backward(gradient, options) end

---Sets the gradients to zero. An optimizer's step does this too.
function layer:clear_gradients() end

---@class tl.LayerCloneOptions
---@field dtype? "float32"|"float64" # of every layer in the copy; by default each keeps its own

---A copy that shares nothing with the original, and has no gradients yet.
---@param options? tl.LayerCloneOptions
---@return tl.Layer # the copy
function layer:clone(options) end

---@class tl.LayerForwardOptions
---@field copy? boolean # false spares copying: the result then lasts only until the layer's next such pass (default true)

---The output for a batch, whose first axis counts the samples.
---@param x tl.Tensor # [batch, features], or [batch, channels, rows, cols]
---@param options? tl.LayerForwardOptions
---@return tl.Tensor # of the input's type
function layer:forward(x, options) end

---The trained tensors themselves, in order, each with its name and gradient.
---@return { name: string, value: tl.Tensor, gradient: tl.Tensor }[] # a new list
function layer:parameters() end

---Frees the memory that the layer keeps from one pass to the next.
function layer:release() end

---Writes the network's layers and tensors, with a format version and a checksum.
---@param path string # the file
function layer:save(path) end

---Switches between training, and evaluation with the running statistics.
---@param training boolean # false for evaluation
---@return tl.Layer # the layer itself
function layer:set_training(training) end

---Its `images` are the amplitude and then the phase lag.
---@class tl.Lockin: tl.Result
---@field amplitude tl.Tensor # [rows, cols], in the recording's unit
---@field phase tl.Tensor # [rows, cols], in radians behind the lamp's drive; pi / 4 on a thick part
local lockin = {}

---The directions in which some samples vary most.
---@class tl.Pca
---@field scores tl.Tensor # [samples, components]
---@field components tl.Tensor # [components, features], unit rows
---@field eigenvalues tl.Tensor # the variance of each column of scores, dividing by n
---@field explained_variance tl.Tensor # the same dividing by n - 1, as in scikit-learn
---@field explained tl.Tensor # each component's share of the total variance
---@field mean tl.Tensor # [features]
local pca = {}

---The scores of other samples.
---@param X tl.Tensor # [samples, features], float32 or float64
---@return tl.Tensor # [samples, components]
function pca:transform(X) end

---A linear model: Y = (X - x_mean) coefficients + y_mean.
---@class tl.Plsr
---@field coefficients tl.Tensor # [features, targets]
---@field x_mean tl.Tensor # [features]
---@field y_mean tl.Tensor # [targets]
---@field components integer # the latent ones used: fewer than asked if the fit was complete
local plsr = {}

---The targets that the model gives for some samples.
---@param X tl.Tensor # [samples, features], float32 or float64
---@return tl.Tensor # [samples, targets]
function plsr:predict(X) end

---The probability of detection against a flaw's size, in the unit of the sizes given.
---@class tl.Pod
---@field a50 number # the size that is found half of the time
---@field a90 number # the size that is found nine times in ten
---@field a90_95 number # the upper bound on a90, at 95% confidence
---@field b0 number # the log-odds of a hit, or the signal, is b0 + b1 x
---@field b1 number # x is the size, or with `log` its natural logarithm
---@field sigma number? # the signals' standard deviation round that line
---@field curve tl.Table # for each `pod` from 0.01 to 0.99, its `size` and that size's `bound`
---@field notes string[] # what weakens the result
---@field sizes tl.Tensor # as given
---@field hits tl.Tensor? # 1 or 0 for each
---@field signals tl.Tensor? # [flaws, repeats]
---@field options table<string, any> # log, threshold, floor and ceiling, as used
local pod = {}

---@class tl.PodPlotOptions
---@field title? string|false # shown above; false for none
---@field x_label? string # the name of the sizes' axis (default size)

---The curve with its bound, and the hits and misses or the signals that it rests on.
---@param options? tl.PodPlotOptions
---@return tl.Figure # to save or show
function pod:plot(options) end

---Its `images` are the phases, followed by the amplitudes.
---@class tl.Ppt: tl.Result
---@field frequencies tl.Tensor # hertz; without a time base, cycles for each frame
---@field phase tl.Tensor # [frequencies, rows, cols], in radians; after a flash, at the first frame
---@field amplitude tl.Tensor # [frequencies, rows, cols], in the recording's unit
local ppt = {}

---The images that a method made of a recording.
---@class tl.Result
---@field method string # the method's name
---@field images tl.Tensor # [images, rows, cols], float32
---@field names string[] # one for each image, such as "PC1"
---@field units string[]? # one for each image, such as "mm", where they have any
---@field curves tl.Tensor? # [images, frames]: each image's weight in each frame, of PCT and KPCT
---@field times tl.Tensor? # of those frames; nil without a time base, or with generated frames
---@field options table<string, any> # every option as used, defaults filled in
---@field info table<string, any> # the method's own figures, and a list of `notes`
---@field gan tl.Sngan? # the trained generator, of a method that has one
---@field source { paths: string[], format: string }? # as in the sequence
---@field pixel_mm number? # as in the sequence
local r = {}

---The image to look at: the first of r:ranking().
---@return tl.Tensor # [rows, cols], a view; the ranking has its index and name
function r:best() end

---The time curve of one of PCT's or KPCT's images: its weight in each normalised frame.
---@param index integer # the image's place among the names
---@return tl.Curve # to plot or save
function r:curve(index) end

---One of the images. A result that builds them on request builds only this one.
---@param index integer # its place among the names
---@return tl.Tensor # [rows, cols]
function r:image(index) end

---@class tl.RPlotOptions
---@field title? string|false # shown above; false for none
---@field labels? tl.Tensor # defects to outline: k > 0 marks defect k
---@field numbered? boolean # write each defect's number beside it; by default for a detection
---@field percentile? number # this percentage of the pixels lies beyond each end of the colour scale (default 0.5)
---@field size? number # an image's longer side in points; by default one that keeps the pixels sharp
---@field colormap? "viridis"|"inferno"|"jet"|"diverging"|"grey" # viridis and inferno are perceptually uniform; diverging has 0 as white (default viridis)
---@field range? number[] # the values at the ends of the colour scale, in place of percentiles
---@field unit? string # written beside the colour bar
---@field images? (integer)[] # which to draw; by default all, or 6 of more than 12
---@field shared? boolean # one colour scale and one bar for all the images (default false)
---@field columns? integer # panels in a row; by default, what makes a good page

---The result's images as a figure. A detection's defects are outlined and numbered.
---@param image? tl.RPlotOptions|integer # the only one to draw
---@param options? tl.RPlotOptions
---@return tl.Figure # to save or show
function r:plot(image, options) end

---The images in order of how clearly they show defects, judged without labels.
---@return tl.Table # rows of rank, image (its index), name and score
function r:ranking() end

---@class tl.RSaveOptions
---@field title? string|false # shown above; false for none
---@field labels? tl.Tensor # defects to outline: k > 0 marks defect k
---@field numbered? boolean # write each defect's number beside it; by default for a detection
---@field percentile? number # this percentage of the pixels lies beyond each end of the colour scale (default 0.5)
---@field size? number # an image's longer side in points; by default one that keeps the pixels sharp
---@field colormap? "viridis"|"inferno"|"jet"|"diverging"|"grey" # viridis and inferno are perceptually uniform; diverging has 0 as white (default viridis)
---@field range? number[] # the values at the ends of the colour scale, in place of percentiles
---@field unit? string # written beside the colour bar
---@field images? (integer)[] # which to draw; by default all, or 6 of more than 12
---@field shared? boolean # one colour scale and one bar for all the images (default false)
---@field columns? integer # panels in a row; by default, what makes a good page
---@field dpi? number # of a PNG (default 144)
---@field width_mm? number # the page's exact width; the panels are laid out again to fill it, and the text keeps its size
---@field font_size? number # of the ticks' labels, in points; other text and the lines grow with it (default 8.5)

---Writes a figure (.png, .svg, .pdf), or all the images as numbers (.tif, .npy).
---@param path string # its ending chooses the format
---@param options? tl.RSaveOptions
function r:save(path, options) end

---@class tl.RShowOptions
---@field title? string|false # shown above; false for none
---@field labels? tl.Tensor # defects to outline: k > 0 marks defect k
---@field numbered? boolean # write each defect's number beside it; by default for a detection
---@field percentile? number # this percentage of the pixels lies beyond each end of the colour scale (default 0.5)
---@field size? number # an image's longer side in points; by default one that keeps the pixels sharp
---@field colormap? "viridis"|"inferno"|"jet"|"diverging"|"grey" # viridis and inferno are perceptually uniform; diverging has 0 as white (default viridis)
---@field range? number[] # the values at the ends of the colour scale, in place of percentiles
---@field unit? string # written beside the colour bar
---@field images? (integer)[] # which to draw; by default all, or 6 of more than 12
---@field shared? boolean # one colour scale and one bar for all the images (default false)
---@field columns? integer # panels in a row; by default, what makes a good page

---Draws the result's images in the terminal; a detection's defects are numbered.
---@param image? tl.RShowOptions|integer # the only one to draw
---@param options? tl.RShowOptions
function r:show(image, options) end

---How well found defects agree with known ones.
---@class tl.Score
---@field hits integer # known defects that are matched with an indication
---@field misses integer # those that are not
---@field false_alarms integer # indications that are matched with no defect
---@field median_iou number? # over the known defects, a miss counting as 0
---@field defects tl.Match[] # one for each known defect, by rising label
local score = {}

---Each known defect's match as a table, to print or to save.
---@return tl.Table # its title has the counts
function score:table() end

---A recording. What the file and the caller do not give is nil, and never invented.
---@class tl.Sequence
---@field frames tl.Tensor # [frames, rows, cols], float32
---@field times tl.Tensor? # seconds, one for each frame; since the heating began, once prepared
---@field lamp tl.Tensor? # the lamp's signal in any unit, one value for each frame, if it was recorded
---@field unit string? # of the values, such as "C", "K" or "counts"
---@field pixel_mm number? # the side of a pixel on the part
---@field saturation number? # the value at which the camera clips, if the file says
---@field packing_error number? # the most that lossy packing changed a value as it was read, in their unit; nil if nothing
---@field source { paths: string[], format: string }? # the files that it was read from
---@field notes string[] # what the reader found worth telling
---@field window tl.Window? # where it lies in the full frame, after a crop or binning
---@field measured tl.Tensor? # [rows, cols]: 0 where prepare only filled values in, else 1; nil if all is 1
---@field excitation tl.Excitation? # the heating, which prepare finds; nil before it
---@field prepared tl.Preparation? # what prepare did; nil before it
---@field generated integer? # how many of the last frames tl.augment added; nil in a recording
local seq = {}

---Labels of the full frame, cropped and binned as this sequence was.
---@param labels tl.Tensor # or a mask
---@return tl.Tensor # [rows, cols] of this sequence
function seq:align(labels) end

---@class tl.SeqBinOptions
---@field pixels? integer # the side of a block (default 1)
---@field frames? integer # how many frames make one (default 1)

---A smaller and less noisy sequence, of means over blocks of pixels or of frames.
---@param options? tl.SeqBinOptions
---@return tl.Sequence # a new sequence
function seq:bin(options) end

---@class tl.SeqCheckOptions
---@field excitation? tl.Excitation|tl.HeatingKind # the heating, such as pulse or pulse,duration_s=2; whatever is not given is found
---@field flash? integer|false # the first frame after the flash, or false for no heating; by default it is found
---@field flash_s? number # the moment of the flash, on the clock of seq.times
---@field saturation? number|false # the value at which the camera clips, or false for none; by default the file's, or inferred

---The recording's size, rate, unit and heating, and the camera's faults.
---@param options? tl.SeqCheckOptions
---@return tl.Health # plain data that prints as a report
function seq:check(options) end

---@class tl.SeqCropOptions
---@field x? integer # the first column (default 1)
---@field y? integer # the first row (default 1)
---@field width? integer # columns; by default up to the right edge
---@field height? integer # rows; by default down to the bottom edge

---A rectangle of every frame. seq:align cuts labels to match.
---@param options? tl.SeqCropOptions
---@return tl.Sequence # a new sequence
function seq:crop(options) end

---@class tl.SeqCurveOptions
---@field radius? integer # also average this many pixels each way (default 0)

---The cooling curve of a pixel, or of the square round it.
---@param x integer # the column
---@param y integer # the row
---@param options? tl.SeqCurveOptions
---@return tl.Curve # against time, or the frame's number if there are no times
function seq:curve(x, y, options) end

---@class tl.SeqPlotOptions
---@field title? string|false # shown above; false for none
---@field labels? tl.Tensor # defects to outline: k > 0 marks defect k
---@field numbered? boolean # write each defect's number beside it (default false)
---@field percentile? number # this percentage of the pixels lies beyond each end of the colour scale (default 0.5)
---@field size? number # an image's longer side in points; by default one that keeps the pixels sharp
---@field colormap? "viridis"|"inferno"|"jet"|"diverging"|"grey" # viridis and inferno are perceptually uniform; diverging has 0 as white (default viridis)
---@field range? number[] # the values at the ends of the colour scale, in place of percentiles
---@field unit? string # written beside the colour bar

---One frame as a figure, or some from the start to the end.
---@param frame? tl.SeqPlotOptions|integer # the only one to draw
---@param options? tl.SeqPlotOptions
---@return tl.Figure # to save or show
function seq:plot(frame, options) end

---@class tl.SeqPrepareOptions
---@field excitation? tl.Excitation|tl.HeatingKind # the heating, such as pulse or pulse,duration_s=2; whatever is not given is found
---@field flash? integer|false # the first frame after the flash, or false for no heating; by default it is found
---@field flash_s? number # the moment of the flash, on the clock of seq.times
---@field saturation? number|false # the value at which the camera clips, or false for none; by default the file's, or inferred

---The recording made ready for analysis; its field `prepared` says what that took.
---@param options? tl.SeqPrepareOptions
---@return tl.Sequence # it shares the frames if none of their values had to change
function seq:prepare(options) end

---@class tl.SeqProfileOptions
---@field y? integer # a whole row
---@field x? integer # a whole column
---@field from? { x: number, y: number } # where a line starts
---@field to? { x: number, y: number } # where it ends; it is interpolated at steps of about a pixel

---The values along a row, a column or any line of one frame.
---@param frame integer # its number
---@param options? tl.SeqProfileOptions
---@return tl.Curve # against x or y; for a line, the distance, in mm if that is known
function seq:profile(frame, options) end

---A run of frames, both ends included, with the times that they had.
---@param first integer # the first frame kept
---@param last? integer # the last one; by default the recording's last
---@return tl.Sequence # it shares the frames
function seq:range(first, last) end

---Writes the recording as .tif, .mat or .npy.
---@param path string # its ending picks the format
function seq:save(path) end

---@class tl.SeqShowOptions
---@field title? string|false # shown above; false for none
---@field labels? tl.Tensor # defects to outline: k > 0 marks defect k
---@field numbered? boolean # write each defect's number beside it (default false)
---@field percentile? number # this percentage of the pixels lies beyond each end of the colour scale (default 0.5)
---@field size? number # an image's longer side in points; by default one that keeps the pixels sharp
---@field colormap? "viridis"|"inferno"|"jet"|"diverging"|"grey" # viridis and inferno are perceptually uniform; diverging has 0 as white (default viridis)
---@field range? number[] # the values at the ends of the colour scale, in place of percentiles
---@field unit? string # written beside the colour bar

---Draws one frame in the terminal, or some from the start to the end.
---@param frame? tl.SeqShowOptions|integer # the only one to draw
---@param options? tl.SeqShowOptions
function seq:show(frame, options) end

---A generator and a discriminator, with everything needed to go on training them.
---@class tl.Sngan
---@field rows integer # of a frame
---@field cols integer # of a frame
---@field width integer # as given
---@field recipe string # as given
---@field rate number # may be changed between steps
---@field batch integer # as given
---@field pixel_weight number # 0 in the papers' recipes
---@field ema_decay number # as given
---@field seed integer # as given
---@field steps integer # trained so far
---@field generator tl.Layer # from codes [batch, 100] to frames [batch, 1, rows, cols]
---@field discriminator tl.Layer # from those frames to logits [batch, 1]
---@field averaged tl.Layer? # the generator with averaged weights, if ema_decay is above 0
---@field losses { discriminator: number, generator: number, pixel: number }? # of the last step
---@field history { step: integer[], discriminator: number[], generator: number[], pixel: number[] } # the losses of every step
local gan = {}

---@class tl.GanGenerateOptions
---@field averaged? boolean # use the averaged weights, if there are any (default true)
---@field seed? integer # starts the random numbers (default 1)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---New frames. They are not measurements, and each has no unit or level of its own.
---@param count integer # how many
---@param options? tl.GanGenerateOptions
---@return tl.Tensor # [count, rows, cols], float32
function gan:generate(count, options) end

---The model's own tensors by name, such as "generator.2.weight". They can be assigned.
---@return table<string, tl.Tensor> # the tensors themselves
function gan:parameters() end

---Writes the model and its training state, with a format version and a checksum.
---@param path string # the file
function gan:save(path) end

---One training step on a batch and codes of your own, for trying other schemes.
---@param real tl.Tensor # [batch, rows, cols], scaled to -1..1; any number of frames
---@param codes tl.Tensor # [batch, 100], the generator's input
---@return { discriminator: number, generator: number, pixel: number } # the losses
function gan:step(real, codes) end

---@class tl.GanTrainOptions
---@field steps? integer # of training, each on one batch; by default 200, but 4000 in the recipe "gmlt" and 15000 in "gkpct"
---@field prepare? boolean # prepare the sequence if that is not yet done; false takes the frames as they are (default true)
---@field progress? (fun(done: integer, total: integer, stage: string): boolean?)|false # called with (done, total, stage), and returns false to cancel; by default a bar on a terminal

---Trains the model on a recording's frames. A second call goes on from there.
---@param seq tl.Sequence # the recording
---@param options? tl.GanTrainOptions
---@return tl.Sngan # the model itself
function gan:train(seq, options) end

---Rows of plain data under named columns. It prints aligned.
---@class tl.Table
---@field columns tl.Column[] # each with a `key`, and perhaps a `title` and `decimals`
---@field rows table<string, any>[] # each holds its values under the columns' keys
---@field title string? # shown above
---@field notes string[] # shown below
---@field settings table<string, any>? # how it was made; every format saves them
---@field thermolua string? # the version that made it
local tab = {}

---The table as text: aligned, CSV, Markdown, JSON, or a fragment of HTML or LaTeX.
---@param format? "txt"|"csv"|"md"|"json"|"html"|"tex" # named as the file's ending is (default txt)
---@return string # the text
function tab:format(format) end

---Some of the columns, in the order given, as for a table in a paper.
---@param keys (string)[] # of the columns
---@return tl.Table # a new table
function tab:pick(keys) end

---Writes the table as .csv, .md, .json, .html, .tex or .txt.
---@param path string # its ending chooses the format
function tab:save(path) end

---The rows that hold the given values.
---@param values table # by the columns' keys
---@return tl.Table # a new table
function tab:where(values) end

---An array of float32 or float64 numbers with 1 to 8 axes. t[i] is a view along the first axis, or a number for a vector, and can be assigned. + - * / % ^ broadcast as in NumPy.
---@class tl.Tensor
---@field [integer] any
---@operator add(tl.Tensor|number): tl.Tensor
---@operator sub(tl.Tensor|number): tl.Tensor
---@operator mul(tl.Tensor|number): tl.Tensor
---@operator div(tl.Tensor|number): tl.Tensor
---@operator pow(tl.Tensor|number): tl.Tensor
---@operator unm: tl.Tensor
---@operator len: integer
local t = {}

---The absolute value of each item.
---@return tl.Tensor # a new tensor
function t:abs() end

---Whether no item is 0.
---@return boolean # for use in a condition
function t:all() end

---Whether some item is not 0.
---@return boolean # for use in a condition
function t:any() end

---The index of the first greatest item, or of the first NaN.
---@param axis? integer # the axis that disappears
---@return any # a float64 tensor; an integer without an axis, or for a vector
function t:argmax(axis) end

---The index of the first least item, or of the first NaN.
---@param axis? integer # the axis that disappears
---@return any # a float64 tensor; an integer without an axis, or for a vector
function t:argmin(axis) end

---The indices that sort along an axis; equal items keep their order.
---@param axis? integer # by default the last
---@return tl.Tensor # float64
function t:argsort(axis) end

---Overwrites every item, in place; on a view, that changes the original.
---@param value number|tl.Tensor # broadcast to fit
---@return tl.Tensor # the tensor itself
function t:assign(value) end

---The angle in radians of the point with each item as y, and the other as x.
---@param other number|tl.Tensor # broadcast against the tensor
---@return tl.Tensor # a new tensor
function t:atan2(other) end

---Each item rounded up.
---@return tl.Tensor # a new tensor
function t:ceil() end

---Each item brought within two bounds. NaN stays NaN.
---@param low? number|tl.Tensor # nil for no lower bound
---@param high? number|tl.Tensor # nil for no upper bound
---@return tl.Tensor # a new tensor
function t:clamp(low, high) end

---A copy that shares nothing with the original.
---@return tl.Tensor # a new tensor
function t:clone() end

---The cosine of each item, taken in radians.
---@return tl.Tensor # a new tensor
function t:cos() end

---The number of items; #t is the extent of the first axis alone.
---@return integer # the product of the extents
function t:count() end

---The running sum along an axis.
---@param axis? integer # without it, of all the items
---@return tl.Tensor # of the same shape; without an axis, a vector
function t:cumsum(axis) end

---Each item less the one before it along an axis.
---@param axis? integer # by default the last
---@return tl.Tensor # one shorter along that axis
function t:diff(axis) end

---The type of the numbers.
---@return "float32"|"float64" # the type's name
function t:dtype() end

---1 where an item is equal to the other, and 0 elsewhere.
---@param other number|tl.Tensor # broadcast against the tensor
---@return tl.Tensor # a new tensor
function t:eq(other) end

---e to the power of each item.
---@return tl.Tensor # a new tensor
function t:exp() end

---The same numbers, row by row, as a vector.
---@return tl.Tensor # a view, or a copy if the numbers are not adjacent in memory
function t:flatten() end

---Each item rounded down.
---@return tl.Tensor # a new tensor
function t:floor() end

---1 where an item is at least the other, and 0 elsewhere.
---@param other number|tl.Tensor # broadcast against the tensor
---@return tl.Tensor # a new tensor
function t:ge(other) end

---1 where an item is greater than the other, and 0 elsewhere.
---@param other number|tl.Tensor # broadcast against the tensor
---@return tl.Tensor # a new tensor
function t:gt(other) end

---0 where an item is NaN or infinite, and 1 elsewhere.
---@return tl.Tensor # a new tensor
function t:isfinite() end

---1 where an item is NaN, and 0 elsewhere.
---@return tl.Tensor # a new tensor
function t:isnan() end

---1 where an item is at most the other, and 0 elsewhere.
---@param other number|tl.Tensor # broadcast against the tensor
---@return tl.Tensor # a new tensor
function t:le(other) end

---The natural logarithm of each item.
---@return tl.Tensor # a new tensor
function t:log() end

---The logarithm of each item to the base 10.
---@return tl.Tensor # a new tensor
function t:log10() end

---1 where an item is less than the other, and 0 elsewhere.
---@param other number|tl.Tensor # broadcast against the tensor
---@return tl.Tensor # a new tensor
function t:lt(other) end

---The matrix product. Either factor may be a vector.
---@param other tl.Tensor # the right factor
---@return any # a tensor; a number for two vectors
function t:matmul(other) end

---The greatest of all the items, or along one axis.
---@param axis? integer # the axis that disappears
---@return any # a tensor; a number without an axis, or for a vector
function t:max(axis) end

---The greater of each item and the other; NaN if either is.
---@param other number|tl.Tensor # broadcast against the tensor
---@return tl.Tensor # a new tensor
function t:maximum(other) end

---The mean of all the items, or along one axis.
---@param axis? integer # the axis that disappears
---@return any # a tensor; a number without an axis, or for a vector
function t:mean(axis) end

---The median of all the items, or along one axis.
---@param axis? integer # the axis that disappears
---@return any # a tensor; a number without an axis, or for a vector
function t:median(axis) end

---The least of all the items, or along one axis.
---@param axis? integer # the axis that disappears
---@return any # a tensor; a number without an axis, or for a vector
function t:min(axis) end

---The lesser of each item and the other; NaN if either is.
---@param other number|tl.Tensor # broadcast against the tensor
---@return tl.Tensor # a new tensor
function t:minimum(other) end

---1 where an item differs from the other, as NaN always does, and 0 elsewhere.
---@param other number|tl.Tensor # broadcast against the tensor
---@return tl.Tensor # a new tensor
function t:ne(other) end

---The indices of the items that are not 0, counted row by row.
---@return tl.Tensor? # a float64 vector, or nil if there are none
function t:nonzero() end

---@class tl.TPlotOptions
---@field title? string|false # shown above; false for none
---@field labels? tl.Tensor # defects to outline: k > 0 marks defect k
---@field numbered? boolean # write each defect's number beside it (default false)
---@field percentile? number # this percentage of the pixels lies beyond each end of the colour scale (default 0.5)
---@field size? number # an image's longer side in points; by default one that keeps the pixels sharp
---@field colormap? "viridis"|"inferno"|"jet"|"diverging"|"grey" # viridis and inferno are perceptually uniform; diverging has 0 as white (default viridis)
---@field range? number[] # the values at the ends of the colour scale, in place of percentiles
---@field unit? string # written beside the colour bar

---A vector, an image or some images of a stack as a figure.
---@param options? tl.TPlotOptions
---@return tl.Figure # to save or show
function t:plot(options) end

---The value that a share of the items lie below, interpolated linearly.
---@param q number|(number)[] # the share; a list adds a first axis
---@param axis? integer # the axis that disappears
---@return any # a tensor; a number without an axis, or for a vector
function t:quantile(q, axis) end

---The same numbers, row by row, in another shape.
---@param shape (integer)[] # the extent of each axis
---@return tl.Tensor # a view, or a copy if the numbers are not adjacent in memory
function t:reshape(shape) end

---Each item rounded to the nearest whole number, and a half to the even one.
---@return tl.Tensor # a new tensor
function t:round() end

---The items where a mask is not 0, row by row.
---@param mask tl.Tensor # of the tensor's shape, or that of its last axes
---@return tl.Tensor # a vector; of a stack and an image, [frames, selected]
function t:select(mask) end

---The extent of each axis.
---@return integer[] # a new list
function t:shape() end

---@class tl.TShowOptions
---@field title? string|false # shown above; false for none
---@field labels? tl.Tensor # defects to outline: k > 0 marks defect k
---@field numbered? boolean # write each defect's number beside it (default false)
---@field percentile? number # this percentage of the pixels lies beyond each end of the colour scale (default 0.5)
---@field size? number # an image's longer side in points; by default one that keeps the pixels sharp
---@field colormap? "viridis"|"inferno"|"jet"|"diverging"|"grey" # viridis and inferno are perceptually uniform; diverging has 0 as white (default viridis)
---@field range? number[] # the values at the ends of the colour scale, in place of percentiles
---@field unit? string # written beside the colour bar

---Draws a vector, an image or some images of a stack in the terminal.
---@param options? tl.TShowOptions
function t:show(options) end

---1 for a positive item, -1 for a negative one, and 0 for 0.
---@return tl.Tensor # a new tensor
function t:sign() end

---The sine of each item, taken in radians.
---@return tl.Tensor # a new tensor
function t:sin() end

---A view of a range along one axis, both ends included.
---@param axis integer # the axis to cut
---@param first integer # the first index kept
---@param last integer # the last index kept
---@return tl.Tensor # a view
function t:slice(axis, first, last) end

---A copy in rising order along an axis, with NaN last.
---@param axis? integer # by default the last
---@return tl.Tensor # a new tensor
function t:sort(axis) end

---The square root of each item.
---@return tl.Tensor # a new tensor
function t:sqrt() end

---The standard deviation, dividing by n, of all the items, or along one axis.
---@param axis? integer # the axis that disappears
---@return any # a tensor; a number without an axis, or for a vector
function t:std(axis) end

---The sum of all the items, or along one axis.
---@param axis? integer # the axis that disappears
---@return any # a tensor; a number without an axis, or for a vector
function t:sum(axis) end

---The slices at some indices along an axis, in that order.
---@param axis integer # the axis to pick from
---@param indices (integer)[]|tl.Tensor # they may repeat
---@return tl.Tensor # a new tensor
function t:take(axis, indices) end

---The tangent of each item, taken in radians.
---@return tl.Tensor # a new tensor
function t:tan() end

---The hyperbolic tangent of each item.
---@return tl.Tensor # a new tensor
function t:tanh() end

---A copy with numbers of the given type.
---@param dtype "float32"|"float64" # the new type
---@return tl.Tensor # a new tensor
function t:to(dtype) end

---The numbers as nested tables.
---@return table # one level for each axis
function t:totable() end

---A view with two axes swapped.
---@param a? integer # one axis (default 1)
---@param b? integer # the other (default 2)
---@return tl.Tensor # a view
function t:transpose(a, b) end

---Where an item is, given its number when the items are counted row by row.
---@param index integer # as from t:argmax() or t:nonzero()
---@return integer ... # its index along each axis
function t:unravel(index) end

---The variance, dividing by n, of all the items, or along one axis.
---@param axis? integer # the axis that disappears
---@return any # a tensor; a number without an axis, or for a vector
function t:var(axis) end

---What a simulated plate really holds. Its images are of the frame before any motion.
---@class tl.Truth
---@field labels tl.Tensor # [rows, cols], float32: 0 sound, k defect k, -1 no plate
---@field defects table[] # as given, with kind, x, y, resistance, area_px and area_mm2; those that overlap are one, with `layers` and the depth of the shallowest
---@field depth_map tl.Tensor # [rows, cols], mm to the shallowest defect; NaN where none is
---@field thickness_map tl.Tensor # [rows, cols], mm, of the sound part; 0 where there is none
---@field regions tl.Tensor # [rows, cols]: k where region k is the last to lie, or else 0
---@field thickness_mm number # the greatest in the frame
---@field diffusivity number # mm²/s, through the thickness
---@field excitation tl.Excitation # the heating
---@field energy number # J/m², the mean that an unmarked surface absorbed
---@field motion tl.Tensor # [frames, 2]: pixels by which each picture was moved in x and y
---@field options table<string, any> # every option as used
local truth = {}

---A map on which samples keep their neighbours. Its long distances mean little.
---@class tl.Tsne
---@field embedding tl.Tensor # [samples, components]
---@field perplexity number # as used
---@field divergence number # Kullback-Leibler's, which the map minimises
local tsne = {}

---A polynomial for each pixel. Its `images` are built when they are first read.
---@class tl.Tsr: tl.Result
---@field coefficients tl.Tensor # [degree + 1, rows, cols]: of 1, ln t, (ln t)², ...
---@field times tl.Tensor # of the frames, since the heating began
---@field fit tl.TsrFit # the same polynomials in a centred and scaled ln t
local tsr = {}

---A derivative of ln(rise) by ln(t). Over a thick sound plate the first is -1/2.
---@param order integer # first or second
---@param frame? integer # by default all
---@return tl.Tensor # [rows, cols] for one frame, or else [frames, rows, cols]
function tsr:derivative(order, frame) end

---One rebuilt frame, without building the others.
---@param frame integer # its place among `times`
---@return tl.Tensor # [rows, cols]
function tsr:frame(frame) end

---One of the images, without building the others.
---@param index integer # its place among the names
---@return tl.Tensor # [rows, cols]
function tsr:image(index) end

---Three coefficient images as the colours of one picture, in which hue tells depth.
---@param powers? (integer)[] # of ln t; by default the highest
---@return tl.Tensor # [3, rows, cols]: red, green and blue
function tsr:rgb(powers) end

return tl
