# Every way of birth, force and drawing style, around a small fire.
duration: 0.4
fire:
  voxel_size: 0.04
  substeps: 2
  forces: [{type: vortex, magnitude: 2}, {type: random, size: 0.2, strength: 5}, {type: attract, position: [0, 0, 1]}]
  sources:
    pool: {shape: {type: disc, radius: 0.3}}
particles:
  shells:
    shape: {type: cone, radius: 0.1, height: 0.2}
    position: {over_time: {0: [-0.5, 0, 0.4], 1: [0.5, 0, 0.4]}}
    count: {mean: 5, vary: 2}
    every: 0.07
    life: {mean: 0.15, vary: 0.1}
    speed: 3
    direction: outward
    gravity: {over_time: {0: [0, 0, -5], 0.3: [1, 0, -12]}}
    bounce: {restitution: {mean: 0.5, vary: 0.3}, friction: 0.2}
    feeds_fire: {soot: 1, heat: 900}
    draw: {style: sphere, shadows: true}
  stars:
    parent: {system: shells}
    count: 40
    inherit: 0.5
    spherical_velocity: {over_life: {0: 2, 1: 0}}
    random_velocity: 0.5
    forces: [{type: electromagnetic, magnetic: [0, 0, 9]}, {type: random, strength: 4}]
    size: 0.02
    draw: {style: line}
  trails: {parent: {system: shells, at: trail}, rate: 60, life: 0.2, size: 0.03, draw: {style: ribbon, falloff: gaussian}}
  rain:
    shape: {type: rectangle, size: [1.5, 1]}
    position: [0, 0, 1]
    rate: {mean: 40000, vary: 9000}
    speed: -5
    drag: 0.5
    die_when: [hit, off_screen]
    color: [0.01, 0.02, 0.05]
    draw: {style: point}
  splashes: {parent: {system: rain, at: hit}, count: 1, life: 0.03, speed: 1, spread: 70, size: 0.01, draw: {style: polygon, sides: 5}}
  embers:
    parent: {fire: flame}
    rate: 500
    follow_fire: 5
    color: {over_life: {0: "#ffd070", 1: "#ff300000"}}
    draw: {style: streak}
  mist:
    shape: {type: torus, radius: 0.4, thickness: 0.1}
    spacing: gaussian
    position: [0, 0, 0.2]
    steady: 60
    life: 0.3
    size: {over_life: {0: 0.1, 1: 0.3}, vary_ratio: 0.5}
    spin: {mean: 0, vary: 200}
    color: [0.7, 0.7, 0.7, 0.4]
    forces: [{type: eddy, diffusivity: 0.02}, {type: random, size: 0.3}, {type: attract, axis: [0, 0, 1]}]
    draw: {sprite: puff, lit: true, shadows: true}
  sheet:
    shape: {type: line, length: 0.4}
    spacing: regular
    position: [0.4, 0, 0.6]
    rate_per_pixel: 30
    rate: 800
    forces: [{type: vortex, magnitude: 2}, {type: flow, velocity: [0, 0, 0.5]}]
    draw: {style: surface}
solids:
  ground: {shape: {type: plane}}
  paddle: {shape: {type: box, size: [0.5, 0.2, 0.05]}, position: [-0.4, 0, 0.5], rotation: {over_time: {0: [0, 0, 0], 1: [0, 200, 90]}}}
lights:
  sun: {type: sun}
camera: {position: [0.3, -3, 1], look_at: [0, 0, 0.5]}
render: {size: [75, 53], shutter: 0.5, layers: [particles]}
