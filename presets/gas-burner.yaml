# A laboratory's propane burner, 14 cm across, at 15 kW
duration: 3
warm_up: 0.9
fire:
  voxel_size: 0.004
  velocity_voxel_scale: 1
  bounds: {min: [-0.17, -0.17, 0], max: [0.17, 0.17, 0.85]}
  sources:
    burner: {shape: {type: disc, radius: 0.0685}, fuel: propane, power: 15}
  look: {brightness: 38}
solids:
  sand: {shape: {type: cylinder, radius: 0.0685, height: 0.3}, position: [0, 0, -0.155], color: [0.03, 0.04, 0.05], mottle: 1, mottle_size: 0.002}
  rim: {shape: {type: torus, radius: 0.072, thickness: 0.008}, position: [0, 0, -0.008], color: [0.05, 0.07, 0.09]}
lights: {}
camera: {position: [0, -2, 1], look_at: [0, 0, 0.36], fov: 23}
render: {ambient: 0.001, bloom: 0.02, photons: {strength: 3}}
