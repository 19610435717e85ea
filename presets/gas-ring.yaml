# A stove's burner, with a blue flame at each port
duration: 2
warm_up: 0.3
fire:
  voxel_size: 0.0012
  bounds: {min: [-0.085, -0.085, 0.008], max: [0.085, 0.085, 0.06]}
  fuels:
    premixed: {like: methanol} # it needs little air and makes no soot
  sources:
    jet1: &jet
      {position: [0.047, 0, 0.022], velocity: [0.5, 0, 0.25], shape: {type: sphere, radius: 0.0016}, power: 0.028, noise: 0}
    jet2: {<<: *jet, position: [0.0454, 0.0122, 0.022], velocity: [0.483, 0.129, 0.25]}
    jet3: {<<: *jet, position: [0.0407, 0.0235, 0.022], velocity: [0.433, 0.25, 0.25]}
    jet4: {<<: *jet, position: [0.0332, 0.0332, 0.022], velocity: [0.354, 0.354, 0.25]}
    jet5: {<<: *jet, position: [0.0235, 0.0407, 0.022], velocity: [0.25, 0.433, 0.25]}
    jet6: {<<: *jet, position: [0.0122, 0.0454, 0.022], velocity: [0.129, 0.483, 0.25]}
    jet7: {<<: *jet, position: [0, 0.047, 0.022], velocity: [0, 0.5, 0.25]}
    jet8: {<<: *jet, position: [-0.0122, 0.0454, 0.022], velocity: [-0.129, 0.483, 0.25]}
    jet9: {<<: *jet, position: [-0.0235, 0.0407, 0.022], velocity: [-0.25, 0.433, 0.25]}
    jet10: {<<: *jet, position: [-0.0332, 0.0332, 0.022], velocity: [-0.354, 0.354, 0.25]}
    jet11: {<<: *jet, position: [-0.0407, 0.0235, 0.022], velocity: [-0.433, 0.25, 0.25]}
    jet12: {<<: *jet, position: [-0.0454, 0.0122, 0.022], velocity: [-0.483, 0.129, 0.25]}
    jet13: {<<: *jet, position: [-0.047, 0, 0.022], velocity: [-0.5, 0, 0.25]}
    jet14: {<<: *jet, position: [-0.0454, -0.0122, 0.022], velocity: [-0.483, -0.129, 0.25]}
    jet15: {<<: *jet, position: [-0.0407, -0.0235, 0.022], velocity: [-0.433, -0.25, 0.25]}
    jet16: {<<: *jet, position: [-0.0332, -0.0332, 0.022], velocity: [-0.354, -0.354, 0.25]}
    jet17: {<<: *jet, position: [-0.0235, -0.0407, 0.022], velocity: [-0.25, -0.433, 0.25]}
    jet18: {<<: *jet, position: [-0.0122, -0.0454, 0.022], velocity: [-0.129, -0.483, 0.25]}
    jet19: {<<: *jet, position: [0, -0.047, 0.022], velocity: [0, -0.5, 0.25]}
    jet20: {<<: *jet, position: [0.0122, -0.0454, 0.022], velocity: [0.129, -0.483, 0.25]}
    jet21: {<<: *jet, position: [0.0235, -0.0407, 0.022], velocity: [0.25, -0.433, 0.25]}
    jet22: {<<: *jet, position: [0.0332, -0.0332, 0.022], velocity: [0.354, -0.354, 0.25]}
    jet23: {<<: *jet, position: [0.0407, -0.0235, 0.022], velocity: [0.433, -0.25, 0.25]}
    jet24: {<<: *jet, position: [0.0454, -0.0122, 0.022], velocity: [0.483, -0.129, 0.25]}
solids:
  hob: {shape: {type: plane}, color: 0.12}
  body: {shape: {type: cylinder, radius: 0.044, height: 0.026}, position: [0, 0, 0.013], color: 0.3}
  cap: {shape: {type: cylinder, radius: 0.046, height: 0.004}, position: [0, 0, 0.028], color: 0.05}
  tray: {shape: {type: torus, radius: 0.085, thickness: 0.008}, color: 0.2}
lights:
  window: {type: sun, direction: [0.6, 0.3, -0.6], intensity: 0.0006}
camera: {position: [0.05, -0.31, 0.12], look_at: [0, 0, 0.024], fov: 25}
render: {ambient: 0.00002, bloom: 0.1, photons: {strength: 2}}
