# A pool fire that a vortex draws up into a spinning column
duration: 3
warm_up: 1.5
fire:
  voxel_size: 0.011
  bounds: {min: [-0.8, -0.8, 0], max: [0.8, 0.8, 3]}
  max_substeps: 6
  pressure_tolerance: 0.03
  margin: 3
  cutoff: 0.04
  cooling: 45000
  dissipation: 1.5
  soot_decay: 20
  vorticity: 1
  turbulence: 50
  turbulence_size: 0.09
  expansion: 3
  buoyancy: 0.1
  lightness: 1.5
  # Forces act only on the gas, so the pull and the updraught stand in for the air that a real whirl turns.
  forces:
    - type: vortex
      axis: &axis
        over_time: {0: [0.06, 0, 1], 0.5: [0, 0.06, 1], 1: [-0.06, 0, 1], 1.5: [0, -0.06, 1], 2: [0.06, 0, 1]}
        loop: true
        smooth: true
      magnitude: 3
      core: 0.15
      coupling: 20
    - {type: attract, axis: *axis, strength: 40, falloff: 0}
    - {type: flow, velocity: [0, 0, 4], coupling: 6}
  fuels:
    oil: {heat: 18000, burn_rate: 20, oxygen: 3, ignition: 400, soot: 2}
  sources:
    pool: {shape: {type: disc, radius: 0.4}, position: [0, 0, 0.03], temperature: 1600, noise_size: 0.1}
    core: {shape: {type: cone, radius: 0.06, height: 0.9}, position: [0, 0, 0.45], noise_size: 0.1}
  look: {brightness: 60, contrast: 7, gas_glow: 0, edge: 0.08, rim: 4, smoke_density: 5, smoke_color: 0}
particles:
  embers:
    parent: {fire: flame}
    rate: 260
    life: {mean: 0.9, vary: 0.6}
    inherit: 0.7
    follow_fire: 3
    gravity: [0, 0, 1]
    forces:
      - {type: vortex, magnitude: 1.3, tightness: 1, core: 0.2}
      - {type: attract, axis: [0, 0, 1], strength: 2, falloff: 0}
    color: {over_life: {0: "#ffb050", 1: "#ff300000"}}
    draw: {style: streak, length: 0.025}
solids:
  ground: {shape: {type: plane}, color: [0.08, 0.08, 0.08], mottle: 0.8, mottle_size: 0.05}
lights: {}
camera: {position: [0.8, -5.4, 1.1], look_at: [0, 0, 1.2], fov: 30}
render: {ambient: 0, bloom: 0.06, photons: {strength: 5}}
