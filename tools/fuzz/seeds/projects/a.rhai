fn init() { #{ n: 0 } }
fn twice(n) { n * 2 }
fn command_ring(times) { vars["coins"] += times; 0.5 }
fn on_event(event) { this.n += 1; }
