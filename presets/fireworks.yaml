# Shells that climb, burst, and leave glittering trails
duration: 5
warm_up: 2.5
particles:
  # Each kind of shell is a rocket, its stars, and the stars' trails.
  gold-rocket: &rocket
    shape: {type: rectangle, size: [110, 40]}
    count: 1
    start: -2.4
    every: {mean: 2.1, vary: 0.4}
    life: {mean: 1.7, vary: 0.2}
    speed: {mean: 80, vary: 14}
    spread: 9
    gravity: [0, 0, -9.81]
    drag: 0.35
    size: 0.5
    color: "#ffb060"
    brightness: 5
    draw: {style: streak, length: 0.04}
  gold-exhaust: &exhaust
    parent: {system: gold-rocket, at: trail}
    rate: 500
    life: {mean: 0.5, vary: 0.4}
    speed: {mean: 2, vary: 2}
    spread: 180
    gravity: [0, 0, -5]
    color: {over_life: {0: "#ffb060", 1: "#ff300000"}}
    brightness: {mean: 0.8, vary: 0.7}
    draw: {style: point}
  gold-stars: &stars
    parent: {system: gold-rocket, at: death}
    shape: {type: sphere, radius: 0.3}
    from: surface
    spacing: regular
    count: 220
    direction: outward
    spread: 8
    speed: {mean: 84, vary: 9}
    inherit: 0.3
    life: {mean: 2.6, vary: 0.5}
    gravity: [0, 0, -6]
    drag: 1.5
    size: {over_life: {0: 0.5, 1: 0.25}}
    color: {over_life: {0: "#fff0d0", 0.15: "#ffb858", 0.8: "#ff8028", 1: "#ff300000"}}
    brightness: {over_life: {0: 12, 0.2: 5, 1: 2}}
    draw: {style: streak, length: 0.09, taper: 1}
  gold-glitter: &glitter
    parent: {system: gold-stars, at: trail}
    rate: {over_life: {0: 900, 0.25: 330, 0.8: 90, 1: 0}}
    life: {mean: 1.1, vary: 0.9}
    speed: {mean: 0.3, vary: 0.3}
    spread: 180
    gravity: [0, 0, -2.5]
    drag: 1
    color: {over_life: {0: "#ffb050", 0.5: "#ff7820a0", 1: "#c0200000"}}
    brightness: {mean: 0.9, vary: 0.85}
    draw: {style: point}

  red-rocket: {<<: *rocket, start: -1.1, every: {mean: 1.5, vary: 0.5}, position: [-55, 0, 0]}
  red-exhaust: {<<: *exhaust, parent: {system: red-rocket, at: trail}}
  red-stars: &peony
    <<: *stars
    parent: {system: red-rocket, at: death}
    count: 320
    speed: {mean: 74, vary: 9}
    life: {mean: 1.6, vary: 0.3}
    drag: 1.7
    color: {over_life: {0: "#ffe0e0", 0.12: "#ff2438", 0.8: "#ff1830", 1: "#ff000000"}}
    draw: {style: streak, length: 0.22, taper: 1}
  red-heart:
    <<: *peony
    count: 110
    speed: {mean: 30, vary: 5}
    color: {over_life: {0: "#ffffff", 0.15: "#60ff90", 0.8: "#20e060", 1: "#00a04000"}}
    brightness: 2.5

  blue-rocket: {<<: *rocket, start: -2, every: {mean: 1.7, vary: 0.5}, position: [55, 0, 0]}
  blue-exhaust: {<<: *exhaust, parent: {system: blue-rocket, at: trail}}
  blue-stars:
    <<: *peony
    parent: {system: blue-rocket, at: death}
    count: 200
    life: {mean: 1.25, vary: 0.2}
    color: {over_life: {0: "#ffffff", 0.12: "#4070ff", 1: "#8040ff"}}
  crackle:
    parent: {system: blue-stars, at: death}
    count: 14
    life: {mean: 0.35, vary: 0.25}
    speed: {mean: 9, vary: 7}
    spread: 180
    inherit: 0.5
    drag: 4
    size: 0.3
    color: {over_life: {0: "#ffffff", 1: "#ffc08000"}}
    brightness: {mean: 4, vary: 3}
    draw: {style: streak}
camera: {position: [0, -270, 20], look_at: [0, 0, 88], fov: 29}
render: {background: "#04060e", bloom: 0.15}
