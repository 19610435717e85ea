# A torch, carried through a light breeze
duration: 3
warm_up: 0.8
fire:
  voxel_size: 0.0045
  bounds: {min: [-0.2, -0.14, -0.08], max: [0.32, 0.14, 0.62]}
  floor: false
  wind: {over_time: {0: [0.2, 0, 0], 0.7: [0.45, 0.1, 0], 1.3: [0.1, -0.1, 0], 2: [0.2, 0, 0]}, loop: true, smooth: true}
  sources:
    rags: {attach_to: head, shape: {type: cylinder, radius: 0.044, height: 0.09}, position: [0, 0, 0.008], fuel: {wood: 0.5, heptane: 0.5}, power: 9}
  look: {brightness: 75}
particles:
  embers:
    parent: {fire: flame}
    rate: 15
    life: {mean: 0.7, vary: 0.55}
    inherit: 0.5
    speed: 0.5
    spread: 180
    follow_fire: 4
    forces: [{type: random, strength: 9, size: 0.1}]
    size: {mean: 0.0012, vary: 0.0009}
    color: {over_life: {0: "#ff9030", 1: "#ff300000"}}
    brightness: {mean: 2, vary: 1.7}
    draw: {style: streak, length: 0.008, taper: 1}
solids:
  head:
    shape: {type: cylinder, radius: 0.036, height: 0.4}
    scale: [1, 1, 0.25]
    position: {over_time: {0: [-0.03, 0, 0], 1.5: [0.03, 0, 0.01], 3: [-0.03, 0, 0]}, loop: true, smooth: true}
    rotation: {over_time: {0: [0, 8, 0], 1.5: [0, 16, 0], 3: [0, 8, 0]}, loop: true, smooth: true}
    color: [0.05, 0.04, 0.03]
    mottle: 1
    mottle_size: 0.012
    embers: 0.25
  handle:
    shape: {type: cylinder, radius: 0.016, height: 0.1}
    attach_to: head
    scale: [1, 1, 6]
    position: [0, 0, -0.3]
    color: [0.25, 0.14, 0.07]
    mottle: 0.6
    mottle_size: 0.005
lights: {}
camera: {position: [0.3, -1.3, 0.2], look_at: [0.04, 0, 0.22], fov: 30}
render: {ambient: [0.01, 0.011, 0.014], bloom: 0.06, photons: {strength: 4, count: 50000}}
