# A fire of particles alone, as Reeves drew one
duration: 3
warm_up: 2
particles:
  flame:
    # Flames are thin sheets, so the particles start from a ring, and the curl noise folds it.
    shape: {type: ring, radius: {mean: 0.21, vary: 0.025}, thickness: 0}
    position: [0, 0, 0.01]
    rate: 300000
    life: {mean: 0.6, vary: 0.1}
    velocity: {over_life: {0: [0, 0, 0.4], 1: [0, 0, 2.3]}}
    drag: 25
    forces:
      - {type: attract, axis: [0, 0, 1], strength: 65, falloff: -1}
      - {type: random, strength: 13, size: 0.2, pace: 1.3}
      - {type: random, strength: 12, size: 0.07, pace: 1.8}
    size: 0.007
    color:
      over_life: {0: "#ff601000", 0.14: "#ffa030", 0.4: "#ff8a1e", 0.7: "#ff4c08a0", 1: "#c0180000"}
    brightness: 0.1
    draw: {style: streak, length: 0.012}
  embers:
    shape: {type: disc, radius: 0.2}
    position: [0, 0, 0.2]
    rate: 35
    life: {mean: 1, vary: 0.5}
    gravity: [0, 0, 5]
    drag: 3
    forces: [{type: random, strength: 9, size: 0.22, pace: 2}]
    size: {mean: 0.003, vary: 0.002}
    color: {over_life: {0: "#ffc060", 1: "#ff300000"}}
    brightness: 4
    draw: {style: streak, length: 0.02, taper: 1}
solids:
  ground: {shape: {type: plane}, color: [0.1, 0.085, 0.07], mottle: 0.8, mottle_size: 0.035}
lights: {}
camera: {position: [0.3, -2.6, 0.75], look_at: [0, 0, 0.5], fov: 30}
render: {ambient: 0, bloom: 0.08, photons: {strength: 3}}
