# A candle in a faint draught
duration: 3
warm_up: 0.4
fire:
  voxel_size: 0.0006
  bounds: {min: [-0.018, -0.015, -0.002], max: [0.018, 0.015, 0.07]}
  floor: false
  substeps: 12
  pressure_tolerance: 0.05
  cutoff: 0.02
  cooling: 150000
  dissipation: 0
  soot_decay: 55
  diffusion: 0.00003
  viscosity: 0.00003
  lightness: 2
  buoyancy: 0.25
  vorticity: 0
  turbulence: 0
  expansion: 2.2
  wind:
    over_time: {0: [0, 0, 0], 0.5: [0.03, 0, 0], 0.8: [-0.02, 0.01, 0], 1.4: [0.01, 0, 0],
                1.7: [0.05, -0.01, 0], 2.1: [-0.03, 0, 0], 3: [0, 0, 0]}
    loop: true
    smooth: true
  # The first fuel burns at once, clean and blue. The second burns slowly and makes the glowing soot.
  fuels:
    vapour: {heat: 6000, burn_rate: 200, oxygen: 0.5, ignition: 300, soot: 0, tint: [0.1, 2, 7]}
    wax: {heat: 12000, burn_rate: 200, oxygen: 2, ignition: 400, soot: 2}
  sources:
    wick: {shape: {type: cylinder, radius: 0.0022, height: 0.008}, position: [0, 0, 0.007], fuel: {vapour: 0.15, wax: 0.85}, noise: 0}
  look: {brightness: 65, contrast: 8, gas_glow: 0, edge: 0.17, rim: 1, smoke_density: 60, smoke_color: 0}
solids:
  wax: {shape: {type: cylinder, radius: 0.011, height: 0.1}, position: [0, 0, -0.051], color: [0.85, 0.75, 0.55]}
  lip: {shape: {type: torus, radius: 0.0098, thickness: 0.0026}, position: [0, 0, -0.001], color: [0.85, 0.75, 0.55]}
  wick: {shape: {type: cylinder, radius: 0.0007, height: 0.011}, position: [0.0001, 0, 0.004], rotation: [0, 3, 0], color: 0.02, mottle: 1, mottle_size: 0.0006}
lights:
  # Stands in for the light that soaks through the wax.
  wax: {type: point, position: [0.005, -0.026, 0.005], radius: 0.01, color: [1, 0.4, 0.1], intensity: 0.0005}
camera: {position: [0.04, -0.17, 0.04], look_at: [0, 0, 0.016], fov: 26}
render: {ambient: [0.02, 0.008, 0.002], bloom: 0.08, photons: {strength: 3}}
