# Thick smoke that rolls upward in the sun
duration: 3
warm_up: 4
fire:
  voxel_size: 0.017
  velocity_voxel_scale: 4
  bounds: {min: [-1.1, -1.3, 0], max: [2.8, 1.3, 4.3]}
  wind: [0.3, 0, 0]
  turbulence: 40
  sources:
    vent: {shape: {type: sphere, radius: 0.35}, scale: [1, 1, 0.6], fuel: {}, soot: 5, temperature: 650, noise: 1}
  look: {smoke_color: 0.82}
solids:
  ground: {shape: {type: plane}, color: [0.07, 0.065, 0.055], mottle: 0.3, mottle_size: 0.4}
lights:
  sun: {type: sun, direction: [0.85, -0.05, -0.5], color: [1, 0.92, 0.8], intensity: 7}
camera: {position: [3, -9, 1.2], look_at: [0.6, 0, 1.85], fov: 25}
render: {fog: 0.012, background: "#456fac", horizon: "#a9bdd3", ambient: [0.1, 0.14, 0.22]}
