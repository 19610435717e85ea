# A candle in a faint draught
duration: 3
warm_up: 0.5
fire:
  voxel_size: 0.001
  bounds: {min: [-0.02, -0.018, -0.004], max: [0.02, 0.018, 0.07]}
  floor: false
  wind:
    over_time: {0: [0, 0, 0], 0.5: [0.03, 0, 0], 0.8: [-0.02, 0.01, 0], 1.4: [0.01, 0, 0],
                1.7: [0.05, -0.01, 0], 2.1: [-0.03, 0, 0], 3: [0, 0, 0]}
    loop: true
    smooth: true
  sources:
    wick: {shape: {type: cylinder, radius: 0.0016, height: 0.007}, position: [0, 0, 0.007], fuel: wax, power: 0.077, noise: 0}
solids:
  wax: {shape: {type: cylinder, radius: 0.011, height: 0.1}, position: [0, 0, -0.051], color: [0.85, 0.75, 0.55]}
  lip: {shape: {type: torus, radius: 0.0098, thickness: 0.0026}, position: [0, 0, -0.001], color: [0.85, 0.75, 0.55]}
  wick: {shape: {type: cylinder, radius: 0.0007, height: 0.011}, position: [0.0001, 0, 0.004], rotation: [0, 3, 0], color: 0.02, mottle: 1, mottle_size: 0.0006}
lights:
  # Stands in for the light that soaks through the wax.
  wax: {type: point, position: [0.005, -0.026, 0.005], radius: 0.01, color: [1, 0.4, 0.1], intensity: 0.00003}
camera: {position: [0.04, -0.17, 0.04], look_at: [0, 0, 0.016], fov: 26}
render: {exposure: 4.2, ambient: [0.0015, 0.0006, 0.0002], bloom: 0.08, photons: {strength: 1}}
