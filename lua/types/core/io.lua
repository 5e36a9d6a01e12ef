---@meta _

---What a file holds. One that cannot be read has only `problem` and, if that is known, `format`.
---@class tl.FileDescription
---@field problem? string
---@field format string
---@field frames integer
---@field rows integer
---@field cols integer
---@field shape integer[] of the array as stored
---@field dtype string the narrowest that holds the values
---@field unit? string
---@field pixel_mm? number
---@field saturation? number
---@field fps? number serves where there are no time stamps
---@field start? number the first frame's time stamp
---@field lamp? number[] the lamp's signal, one value for each frame
---@field assumed_axes? integer[] those of an array that custom alone made frames, rows and columns
---@field sequential boolean a frame cannot be had without going through many others
---@field metadata? string JSON that the file carries
---@field notes? string one a line

---How the values that were read differ from those that were measured.
---@class tl.ReadLosses
---@field packing_error number the most that lossy packing changed a value, before any scale
---@field rounded boolean float32 rounded a value that is larger than any 16-bit count

---@alias tl.FilePart { path: string, first: integer, count: integer, open: userdata?, file: tl.SourceFile? }
---@alias tl.FileWindow { x: integer, y: integer, width: integer, height: integer, step: integer }

---@class thermolua.core
---@field describe_files fun(files: { path: string }[], options: table): tl.FileDescription[]
---@field open_file fun(path: string, options: table): userdata? which spares read_files describing it; nil for a format that cannot be kept open
---@field scratch_npy fun(folder: string, t: tl.Tensor): userdata, string what keeps a nameless file, and its path
---@field write_npy fun(path: string, t: tl.Tensor)
---@field write_csv fun(path: string, t: tl.Tensor)
---@field write_tiff fun(path: string, t: tl.Tensor, description: string)
---@field write_mat fun(path: string, ...: string|tl.Tensor) a name, its value, and so on
local core = {}

---@param parts tl.FilePart[]
---@param options table
---@param window tl.FileWindow
---@param target string|tl.Tensor the type of a new stack, or one to fill
---@param progress? function|false
---@return tl.Tensor frames
---@return tl.Tensor stamps NaN where a frame has none
---@return tl.ReadLosses losses
function core.read_files(parts, options, window, target, progress) end
