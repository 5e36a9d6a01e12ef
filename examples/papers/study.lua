-- What the scripts in this folder share: their arguments, the recording, and where results go.
local argparse = require "argparse"
local tl = require "thermolua"

local published = dofile((arg[0]:match "^.*/" or "") .. "published.lua")

local Study = {}
Study.__index = Study

-- The options of tl.compare or tl.sweep, with the seeds and the training that were asked for.
function Study:with_training(options)
  options.seeds, options.steps, options.recipe = self.seeds, self.steps, self.recipe
  return options
end

-- A generator for the figures, trained on the recording with the first seed.
function Study:train()
  local _, rows, cols = table.unpack(self.seq.frames:shape())
  local gan = tl.sngan.new { rows = rows, cols = cols, recipe = self.recipe }
  gan:train(self.seq, { steps = self.steps })
  return gan
end

function Study:title(subject)
  return ("%s (%s)"):format(subject, self.name)
end

function Study:path(name, extension)
  return ("%s/%s%s.%s"):format(self.out, name, self.simulated and "_simulated" or "", extension)
end

function Study:save_figure(name, figure)
  figure:save(self:path(name, "png"))
  print("wrote " .. self:path(name, "png"))
end

function Study:save_sheet(name, result)
  local title = self:title(result.method:upper())
  local look = { title = title, labels = self.labels, colormap = self.colormap }
  self:save_figure(name, result:plot(look))
end

-- Prints and saves our table, and prints the paper's of the same name below it.
function Study:save_table(name, subject, ours)
  ours.title = "Ours: " .. self:title(subject)
  ours:save(self:path(name, "csv"))
  print(("\n%s\n"):format(ours))
  if published[name] then
    print(("%s\n"):format(published[name]))
  end
end

return function(preset, description)
  local parser = argparse(arg[0]:match "[^/]*$", description)
  parser:argument("recording", "by default the simulated " .. preset):args "?"
  parser:argument("labels", "an image of the recording's known defects"):args "?"
  parser:option("--out", "the folder for tables and figures", "results")
  parser:option("--seeds", "runs behind each mean in a table", "3"):convert(tonumber)
  parser:option("--steps", "of training; by default the library's"):convert(tonumber)
  parser:option("--recipe", "of training; by default ours"):choices { "timed", "gmlt", "gkpct" }
  parser:option("--colormap", "the papers use jet"):choices { "viridis", "inferno", "jet", "grey" }
  local study = setmetatable(parser:parse(), Study)
  if study.recording and not study.labels then
    parser:error "a recording needs its labels"
  elseif study.recording then
    study.seq, study.labels = tl.read(study.recording), tl.read_labels(study.labels)
    study.name = study.recording:match "([^/]*)/*$"
  else
    local seq, truth = tl.simulate { preset = preset }
    study.seq, study.labels = seq, truth.labels
    study.name, study.simulated = "simulated " .. preset, true
  end
  study.seq = study.seq:prepare()
  return study
end
