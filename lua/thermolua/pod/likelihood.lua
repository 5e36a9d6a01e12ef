-- Maximum likelihood for the models of detection. In each, a trial's log-likelihood is a concave
-- function of one linear form of the parameters, so Newton's method finds the one maximum.
local errors = require "thermolua.api.errors"
local tl = require("thermolua.api").public

local likelihood = {}

local MOST_STEPS, MOST_HALVINGS, LEAST_GAIN = 100, 60, 1e-13

---Gives the log-likelihood, its gradient, and the observed information.
---@alias tl.LogLikelihood fun(parameters: tl.Tensor): number, tl.Tensor, tl.Tensor

---The sums over trials, from each one's derivatives by its own linear form.
---@param forms tl.Tensor [trials, parameters]
---@param slopes tl.Tensor [trials], the first derivatives
---@param bends tl.Tensor [trials], the second derivatives, negated
---@return tl.Tensor gradient
---@return tl.Tensor information
function likelihood.derivatives(forms, slopes, bends)
  local across = forms:transpose()
  return across:matmul(slopes), (across * bends):matmul(forms)
end

---@param model tl.LogLikelihood
---@param parameters tl.Tensor to start from
---@return tl.Tensor parameters
---@return number log_likelihood
---@return tl.Tensor information
function likelihood.maximize(model, parameters)
  for _ = 1, MOST_STEPS do
    local value, gradient, information = model(parameters)
    local solved, step = pcall(tl.linalg.solve, information, gradient)
    if not solved and errors.is_interrupt(step) then
      error(step, 0)
    elseif not solved then
      break
    elseif (step * gradient):sum() < LEAST_GAIN * (1 + math.abs(value)) then
      return parameters + step, value, information
    end
    for _ = 1, MOST_HALVINGS do
      if model(parameters + step) >= value then
        break
      end
      step = step / 2
    end
    parameters = parameters + step
  end
  error("the fit does not converge; the trials must scatter round one rising curve", 0)
end

return likelihood
