# A pool fire that a vortex draws up into a spinning column
duration: 3
warm_up: 2
fire:
  voxel_size: 0.013
  bounds: {min: [-0.7, -0.7, 0], max: [0.7, 0.7, 3.2]}
  forces:
    - {type: vortex, magnitude: 1.6, core: 0.18, coupling: 6}
    - {type: attract, axis: [0, 0, 1], strength: 3, falloff: 0}
  sources:
    pool: {shape: {type: disc, radius: 0.3}, power: 260}
particles:
  embers:
    parent: {fire: flame}
    rate: 120
    life: {mean: 0.7, vary: 0.55}
    inherit: 0.5
    speed: 0.5
    spread: 180
    follow_fire: 4
    forces: [{type: random, strength: 9, size: 0.1}]
    size: {mean: 0.003, vary: 0.002}
    color: {over_life: {0: "#ff9030", 1: "#ff300000"}}
    brightness: {mean: 2, vary: 1.7}
    draw: {style: streak, length: 0.008, taper: 1}
solids:
  ground: {shape: {type: plane}, color: [0.08, 0.08, 0.08], mottle: 0.8, mottle_size: 0.05}
lights: {}
camera: {position: [0.8, -5.4, 1.1], look_at: [0, 0, 1.3], fov: 33}
render: {ambient: 0, bloom: 0.06, photons: {strength: 14}}
