-- A recording as the means of some spans of its frames: enough for the pictures of the report and
-- of the review page, which then cost the same however long it is.
local core = require "thermolua.core"
local reels = require "thermolua.sequence.reel"
local sequence = require "thermolua.sequence"
local text = require "thermolua.util.text"

---@class tl.Digest
---@field seq tl.Sequence with a frame for each span, at the mean of its times
---@field ends integer[] each span's last frame in the recording
---@field note? string what to say beside a picture of it; nil if it is the recording itself

local digest = {}

-- Frames are averaged until they have this many pixels in all, or are this few.
local MOST_PIXELS, FEWEST_SPANS, MOST_SPANS = 8e6, 64, 300

---Half of the spans are spent evenly on the logarithm of time, in which a part cools, and half on
---time itself, in which its spectrum is taken. A wave has no beginning to cool from, and without
---times uneven spans could not be told from even ones.
---@param seq tl.Sequence
---@param frames integer how many of its last frames are to be divided
---@param count integer of the spans, at most
---@return integer[] ends
function digest.span_ends(seq, frames, count)
  local kind, ends = seq.times and seq.excitation and seq.excitation.kind or "none", {}
  local early = (kind == "none" or kind == "periodic") and 0 or 0.5
  for frame = 1, frames - 1 do
    local share = early * math.log(frame, frames) + (1 - early) * frame / frames
    local is_due = share * count >= #ends + 1 or frames - frame <= count - #ends - 1
    ends[#ends + 1] = (is_due or frame == 1 and early > 0) and frame or nil
  end
  ends[#ends + 1] = frames
  return ends
end

---@param seq tl.Sequence
---@return tl.Digest
function digest.of(seq)
  local frames, rows, cols = table.unpack(seq.frames:shape())
  local count =
    math.min(math.max(math.floor(MOST_PIXELS / (rows * cols)), FEWEST_SPANS), MOST_SPANS)
  local ends, times = digest.span_ends(seq, frames, count), {}
  if #ends == #seq then
    return { seq = sequence.derive(seq, { frames = reels.whole(seq.frames) }), ends = ends }
  end
  for span, last in ipairs(seq.times and ends or {}) do
    times[span] = seq.times:slice(1, (ends[span - 1] or 0) + 1, last):mean()
  end
  return {
    seq = sequence.derive(seq, {
      frames = core.span_means(seq.frames, ends),
      times = seq.times and core.from_table(times, "float64"),
      lamp = false,
    }),
    ends = ends,
    note = ("on the means of %d spans of the %d frames"):format(#ends, #seq),
  }
end

---@param ends integer[]
---@param span integer
---@return string
function digest.span_name(ends, span)
  local first, last = (ends[span - 1] or 0) + 1, ends[span]
  return first == last and ("frame %d"):format(last) or ("frames %d to %d"):format(first, last)
end

---Without times a method counts in frames, which here are spans.
---@param made tl.Digest
---@param names string[] of the images that a method made of it
---@return string[] names that count in the recording's frames
function digest.renamed(made, names)
  local ends, renamed = made.ends, {}
  for index, name in ipairs(names) do
    renamed[index] = name
      :gsub("^frame (%d+)$", function(span)
        return digest.span_name(ends, tonumber(span) --[[@as integer]])
      end)
      :gsub("(%S+)/frame$", function(rate)
        return text.number("%.3g", tonumber(rate) * #ends / ends[#ends]) .. "/frame"
      end)
  end
  return renamed
end

return digest
