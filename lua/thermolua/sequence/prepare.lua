local sequence = require "thermolua.sequence"

sequence.Sequence.define {
  name = "prepare",
  summary = "The recording made ready for analysis.",
  returns = { { "tl.Sequence", "a new sequence" } },
  example = "print(seq:prepare())",
  run = function(seq)
    return sequence.derive(seq, { prepared = {} })
  end,
}
