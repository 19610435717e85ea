# A jet of burning fuel that splashes on a wall, runs down it and scorches it
duration: 3
fire:
  voxel_size: 0.022
  velocity_voxel_scale: 2
  bounds: {min: [-4.4, -2, 0], max: [1.4, 2, 4.2]}
  sources:
    pilot: {shape: {type: sphere, radius: 0.03}, position: [-4.02, 0, 1.1], fuel: petrol, power: 40, velocity: [5, 0, 0.7], stop: 1.9}
  look: {brightness: 22, wrinkles: 0.7, smoke_color: [0.1, 0.095, 0.09]}
particles:
  jet:
    position: [-4, 0, 1.1]
    direction: {over_time: {0: [1, -0.22, 0.13], 1: [1, 0, 0.17], 2: [1, 0.24, 0.14]}, smooth: true}
    stop: 1.9
    rate: 1100
    life: {mean: 0.55, vary: 0.15}
    speed: {mean: 13, vary: 2}
    spread: 2.5
    gravity: [0, 0, -9.81]
    mass: 0.0006
    follow_fire: 1.5
    die_when: [hit]
    size: 0
    feeds_fire: {fuel: petrol, momentum: 1, size: {over_life: {0: 0.03, 1: 0.2}}, power: {over_life: {0: 1.5, 0.5: 7}}}
  splash:
    parent: {system: jet, at: hit}
    count: {mean: 0.3, vary: 0.3}
    life: {mean: 2.2, vary: 1.2}
    direction: outward
    speed: {mean: 2, vary: 2}
    spread: 90
    inherit: 0.3
    gravity: [0, 0, -9.81]
    bounce: {stick: true, run: {mean: 0.22, vary: 0.2}}
    size: 0
    feeds_fire: {fuel: petrol, size: 0.06, power: {over_life: {0: 3, 1: 0.6}}}
  marks:
    parent: {system: splash, at: trail}
    rate: 1.1
    life: 3
    size: {mean: 0.22, vary: 0.12}
    color: {over_life: {0: [0, 0, 0, 0], 0.15: [0, 0, 0, 0.22]}}
    draw: {style: scorch}
solids:
  ground: {shape: {type: plane}, color: [0.1, 0.095, 0.09], mottle: 0.5, mottle_size: 0.12}
  wall: {shape: {type: box, size: [0.3, 3.4, 2.7]}, position: [0.3, 0, 1.3], color: 0.09, mottle: 0.2, mottle_size: 0.1}
  barrel: {shape: {type: cylinder, radius: 0.025, height: 1.2}, position: [-4.66, 0, 0.97], rotation: [0, 79, 0], color: 0.03}
lights:
  dusk: {type: sun, direction: [0.6, 0.5, -0.45], color: [0.6, 0.75, 1], intensity: 0.5}
camera: {position: [-6.2, -5.6, 1.3], look_at: [-1.7, 0, 1.6], fov: 29}
render: {fog: 0.03, background: "#101828", horizon: "#303440", ambient: [0.012, 0.016, 0.026], bloom: 0.05, photons: {strength: 7}}
