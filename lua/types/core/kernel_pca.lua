---@meta _

---@class tl.KernelFit
---@field scores tl.Tensor [components, samples], float64
---@field eigenvalues tl.Tensor
---@field tau number as used
---@field rank integer the components after these are 0
---@field landmarks integer 0 if the solution is exact
---@field residual number
---@field converged boolean
---@field model? tl.KernelModel with the option keep_model

---@class tl.KernelModel
---@field points tl.Tensor [features, points], measured from the origin
---@field origin tl.Tensor
---@field gain number sqrt(2 / tau)
---@field weights tl.Tensor [components, points]
---@field slopes tl.Tensor [components, features]
---@field biases tl.Tensor

---@class thermolua.core
---@field kernel_pca fun(x: tl.Scaled, options: table, progress?: function|false): tl.KernelFit
---@field check_kernel_width fun(x: tl.Scaled, options: table) raises as kernel_pca would for tau
local core = {}

---@param X tl.Tensor
---@param points tl.Tensor
---@param origin tl.Tensor
---@param gain number
---@param weights tl.Tensor
---@param slopes tl.Tensor
---@param biases tl.Tensor
---@param progress? function|false
---@return tl.Tensor scores [components, samples]
function core.kernel_transform(X, points, origin, gain, weights, slopes, biases, progress) end
