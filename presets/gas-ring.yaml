# A stove's burner, with a blue flame at each port
duration: 2
warm_up: 0.25
fire:
  voxel_size: 0.001
  bounds: {min: [-0.09, -0.09, 0.008], max: [0.09, 0.09, 0.07]}
  substeps: 10
  pressure_tolerance: 0.05
  margin: 3
  cutoff: 0.03
  cooling: 100000
  dissipation: 10
  lightness: 2
  buoyancy: 0.6
  vorticity: 0
  turbulence: 1.2
  turbulence_size: 0.015
  expansion: 3
  # A fast fuel makes the bright inner cone, and a slow one the dim mantle around it.
  fuels:
    cone: {heat: 4000, burn_rate: 90, oxygen: 0.1, ignition: 300, soot: 0, tint: [0.5, 4, 9]}
    mantle: {heat: 4000, burn_rate: 200, oxygen: 1.5, ignition: 400, soot: 0, tint: [0.3, 1.2, 12]}
  sources:
    jet1: &jet
      {position: [0.047, 0, 0.022], velocity: [0.5, 0, 0.25],
       shape: {type: sphere, radius: 0.0022}, fuel: {cone: 0.3, mantle: 0.4}, temperature: 1200, noise: 0.25}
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
  look: {gas_glow: 0}
solids:
  hob: {shape: {type: plane}, color: 0.12}
  body: {shape: {type: cylinder, radius: 0.044, height: 0.026}, position: [0, 0, 0.013], color: 0.3}
  cap: {shape: {type: cylinder, radius: 0.046, height: 0.004}, position: [0, 0, 0.028], color: 0.05}
  tray: {shape: {type: torus, radius: 0.085, thickness: 0.008}, color: 0.2}
lights:
  window: {type: sun, direction: [0.6, 0.3, -0.6], intensity: 0.15}
camera: {position: [0.05, -0.31, 0.12], look_at: [0, 0, 0.024], fov: 25}
render: {ambient: 0.005, bloom: 0.1, photons: {strength: 2}}
