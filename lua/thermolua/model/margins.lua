-- The margins that the model and detection share. Shares are of the rise, unless they say else.
return {
  -- What is this many deviations from the noise is clear of it.
  CLEAR = 5,
  -- No real part, lamp and camera follow the model more closely than this share.
  LEAST_NOISE = 5e-4,
  -- A contrast that is wide and lasts must be this share to be believed, however low the noise.
  LEAST_CONTRAST = 0.01,
  -- A correction is good to this share of itself if it was measured, and to the second share if it
  -- rests on a guess at what is not seen.
  FINE = 0.03,
  ROUGH = 0.3,
  -- Every picture of the contrast is smoothed by this much.
  SMOOTH_PX = 1,
  -- Noise and the grain of a material are finer than this, and a part's structure is coarser.
  GRAIN_PX = 4,
}
