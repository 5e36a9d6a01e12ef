---@meta _

---A matrix that is shifted and scaled as it is read, as in csrc/linalg/scaled.h.
---@class tl.Scaled
---@field values tl.Tensor [rows, cols]
---@field appended? tl.Tensor [more rows, cols]
---@field row_offset? tl.Tensor
---@field row_scale? tl.Tensor
---@field col_offset? tl.Tensor
---@field col_scale? tl.Tensor
---@field row_mean? tl.Tensor

---@alias tl.Reporter function|false|nil

---@class thermolua.core
local core = {}

---The normalised frames as a matrix [frames, pixels], without a copy.
---@param frames tl.Tensor
---@param how "frame"|"pixel"|"minmax"|"percentile"
---@param appended? tl.Tensor generated frames that follow them
---@return tl.Scaled
function core.normalize(frames, how, appended) end

---@param x tl.Scaled
---@return tl.Tensor copy [rows, cols], of the type of the values
function core.scaled_copy(x) end

---Overwrites the values with the scaled ones.
---@param x tl.Scaled
function core.apply_scaling(x) end

---@param x tl.Scaled
---@return tl.Tensor
function core.row_means(x) end

---@param x tl.Scaled
---@return tl.Tensor
function core.column_means(x) end

---@param x tl.Scaled
---@param progress tl.Reporter
---@param known? tl.Tensor the products among the first rows, which are not formed again
---@return tl.Tensor gram [rows, rows], float64
function core.gram(x, progress, known) end

---The same from products in float32, as in csrc/linalg/gram.h.
---@param x tl.Scaled
---@param progress tl.Reporter
---@return tl.Tensor gram
function core.narrow_gram(x, progress) end

---Overwrites the frames with (frame - level x pattern) x both gains, as in csrc/methods/standard.h.
---@param frames tl.Tensor
---@param levels tl.Tensor [frames]
---@param frame_gains tl.Tensor [frames]
---@param pattern tl.Tensor [pixels]
---@param pixel_gains tl.Tensor [pixels]
---@param progress tl.Reporter
---@return tl.Tensor contrast
function core.to_contrast(frames, levels, frame_gains, pattern, pixel_gains, progress) end

---Overwrites each value with e to its power.
---@param images tl.Tensor
---@return tl.Tensor images
function core.exponentiate(images) end

---Whether two tensors are views of one block of memory.
---@param a tl.Tensor
---@param b tl.Tensor
---@return boolean
function core.share_storage(a, b) end

---Raises unless so much memory is free.
---@param bytes number
function core.require_memory(bytes) end

---@param weights tl.Tensor [k, rows]
---@param x tl.Scaled
---@param dtype string
---@return tl.Tensor sums [k, cols]
function core.combine_rows(weights, x, dtype) end

---@param weights tl.Tensor [k, cols]
---@param x tl.Scaled
---@return tl.Tensor products [k, rows], float64
function core.project_rows(weights, x) end

---Fixes the sign of each index along the first axis, in place.
---@param components tl.Tensor
---@return tl.Tensor components
---@return tl.Tensor signs
function core.orient(components) end

---Eigenvectors and singular vectors are rows.
---@class thermolua.core
---@field eigh fun(A: tl.Tensor, k?: integer): tl.Tensor, tl.Tensor
---@field eigsh_matrix fun(A: tl.Tensor, k: integer): tl.Tensor, tl.Tensor
---@field eigsh_function fun(f: function, k: integer, size: integer, seed: integer): tl.Tensor, tl.Tensor
---@field svd fun(A: tl.Tensor): tl.Tensor, tl.Tensor, tl.Tensor
---@field least_squares fun(A: tl.Tensor, B: tl.Tensor): tl.Tensor, integer
---@field graph_neighbors fun(X: tl.Tensor, k: integer, progress: tl.Reporter): tl.Tensor, tl.Tensor
---@field graph_components fun(neighbors: tl.Tensor, distances: tl.Tensor): tl.Tensor, integer
---@field graph_geodesic fun(neighbors: tl.Tensor, distances: tl.Tensor, progress: tl.Reporter): tl.Tensor

---@param gram tl.Tensor
---@param k integer
---@return tl.Tensor values
---@return tl.Tensor axes [k, n]
---@return number trace
function core.principal_axes(gram, k) end

---@param X tl.Tensor
---@param mean tl.Tensor
---@param k integer
---@param progress tl.Reporter
---@return tl.Tensor scores
---@return tl.Tensor components
---@return tl.Tensor variances
---@return number total_variance
function core.pca(X, mean, k, progress) end

---@param X tl.Tensor
---@param neighbors integer
---@param components integer
---@param progress tl.Reporter
---@return tl.Tensor embedding
---@return tl.Tensor eigenvalues
---@return integer pieces
function core.isomap(X, neighbors, components, progress) end

---The same, from the samples' Gram matrix.
core.isomap_of_gram = core.isomap

---@param X tl.Tensor
---@param options { components: integer, perplexity: number, iterations: integer }
---@param seed integer
---@param progress tl.Reporter
---@return tl.Tensor embedding
---@return number divergence
function core.tsne(X, options, seed, progress) end

---@param values tl.Tensor
---@param bandwidth number
---@param from number
---@param to number
---@param points integer
---@return tl.Tensor grid
---@return tl.Tensor density
function core.kde(values, bandwidth, from, to, points) end

---@param X tl.Tensor
---@param mean tl.Tensor
---@param Y tl.Tensor [samples, targets]
---@param components integer
---@param progress tl.Reporter
---@return tl.Tensor dual [targets, samples]; the coefficients are dual (X - mean)
---@return integer components those found
function core.plsr(X, mean, Y, components, progress) end

---@param gram tl.Tensor
---@param Y tl.Tensor
---@param components integer
---@return tl.Tensor dual
---@return integer components
function core.plsr_of_gram(gram, Y, components) end

---@param gram tl.Tensor
---@param Y tl.Tensor
---@return tl.Tensor dual
function core.ols_of_gram(gram, Y) end
