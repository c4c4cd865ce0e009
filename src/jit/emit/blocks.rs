//! Structured control flow, and the fuel that loops burn.

use wasm_encoder::BlockType;

use super::locals::Place;
use super::{Emitter, FUEL, SCRATCH, at};
use crate::jit::cfg::{Loop, NO_LOOP};
use crate::jit::graph::{BlockId, Node, Terminator};
use crate::mem::address_of;

/// Fuel is roughly nanoseconds.
fn fuel_for(nodes: usize) -> i32 {
    (nodes / 6 + 1).min(60) as i32
}

impl Emitter<'_> {
    fn plan(&mut self) {
        let (graph, cfg) = (self.graph, self.cfg);
        for found in &cfg.loops {
            if !self.has_local_fuel[found.header] && !self.has_calls(cfg.blocks_of(found)) {
                cfg.blocks_of(found).iter().for_each(|&block| self.has_local_fuel[block] = true);
            }
        }
        for &block in &cfg.order[1..] {
            let data = &graph.blocks[block];
            let is_empty =
                data.phis.is_empty() && data.nodes.iter().all(|&node| self.locals.places[node] == Place::Inline);
            self.is_skipped[block] = is_empty
                && !self.leaves_local_fuel(block)
                && cfg.loop_at(block).is_none()
                && matches!(data.terminator, Terminator::Goto(target) if graph.blocks[target].phis.is_empty());
        }
    }

    fn leaves_local_fuel(&self, block: BlockId) -> bool {
        let outermost = |block| {
            self.cfg
                .loops_around(block)
                .filter(|around| self.has_local_fuel[around.header])
                .last()
                .map(|around| around.header)
        };
        self.graph.blocks[block]
            .predecessors
            .first()
            .is_some_and(|&from| self.has_local_fuel[from] && outermost(from) != outermost(block))
    }

    /// Where a jump to a block really goes.
    fn landing(&self, mut block: BlockId) -> BlockId {
        while self.is_skipped[block] {
            block = self.graph.blocks[block].terminator.successors()[0];
        }
        block
    }

    fn label(&self, from: BlockId, to: BlockId) -> u32 {
        if self.cfg.position[to] > self.cfg.position[from] { self.forward_labels[to] } else { self.loop_labels[to] }
    }

    /// Each loop, and the function, first opens a label for each of its own blocks that is jumped to, and closes it
    /// just before that block.
    pub(super) fn emit_blocks(&mut self) {
        self.plan();
        let (graph, cfg) = (self.graph, self.cfg);
        let order: Vec<_> = cfg.order.iter().copied().filter(|&block| !self.is_skipped[block]).collect();
        let mut needs_label = vec![false; graph.blocks.len()];
        for (index, &block) in order.iter().enumerate() {
            let terminator = &graph.blocks[block].terminator;
            let targets: Vec<_> = terminator.successors().iter().map(|&target| self.landing(target)).collect();
            let may_fall = !matches!(terminator, Terminator::Table(..))
                && !matches!(targets[..], [first, second] if first == second);
            for target in targets.into_iter().filter(|&target| cfg.position[target] > cfg.position[block]) {
                needs_label[target] |= !may_fall || order.get(index + 1) != Some(&target);
            }
        }
        let scope_of = |block: BlockId| cfg.loop_at(block).map_or(cfg.loop_of[block], |found| found.parent);
        let open_labels = |emitter: &mut Self, scope: usize| {
            for &block in order.iter().rev().filter(|&&block| needs_label[block] && scope_of(block) == scope) {
                emitter.forward_labels[block] = emitter.open_block();
            }
        };
        open_labels(self, NO_LOOP);
        let mut open_loops: Vec<&Loop> = Vec::new();
        for (index, &block) in order.iter().enumerate() {
            while open_loops.pop_if(|around| !cfg.contains(around, block)).is_some() {
                self.close();
            }
            if needs_label[block] {
                self.close();
            }
            if let Some(found) = cfg.loop_at(block) {
                if self.has_local_fuel[block] && !self.has_local_fuel[graph.blocks[block].predecessors[0]] {
                    self.load_cell(&self.vm.get().regs.fuel);
                    self.sink().local_set(FUEL);
                }
                if let Some(plan) = self.vector_loops[cfg.loop_of[block]].clone() {
                    self.vector_loop(&plan);
                }
                self.sink().loop_(BlockType::Empty);
                self.depth += 1;
                self.loop_labels[block] = self.depth;
                open_loops.push(found);
                open_labels(self, cfg.loop_of[block]);
            }
            self.emit_block(block, order.get(index + 1).copied());
        }
        open_loops.iter().for_each(|_| self.close());
        self.sink().unreachable();
    }

    fn emit_block(&mut self, block: BlockId, next: Option<BlockId>) {
        let (graph, data) = (self.graph, &self.graph.blocks[block]);
        if self.leaves_local_fuel(block) {
            let fuel = address_of(&self.vm.regs.fuel);
            self.sink().i32_const(0).local_get(FUEL).i32_store(at(fuel));
        }
        data.nodes.iter().for_each(|&node| self.statement(node));
        match &data.terminator {
            Terminator::Open => unreachable!("the builder ends every block"),
            &Terminator::Goto(target) => {
                let edge = graph.blocks[target].predecessors.iter().position(|&from| from == block).unwrap_or(0);
                let moves = graph.blocks[target]
                    .phis
                    .iter()
                    .map(|&phi| (phi, graph.nodes[phi].arguments[edge]))
                    .filter(|(phi, value)| phi != value);
                // All are read before any is written, as one phi may feed another.
                moves.clone().for_each(|(_, value)| self.push(value));
                moves.rev().for_each(|(phi, _)| self.set_result(phi));
                self.go(block, self.landing(target), next);
            }
            &Terminator::Branch(condition, targets) => {
                let [holds, fails] = targets.map(|target| self.landing(target));
                let (expected, taken, other) =
                    if Some(holds) == next { (false, fails, holds) } else { (true, holds, fails) };
                self.push_condition(condition, expected);
                self.jump_if(self.label(block, taken), None);
                self.go(block, other, next);
            }
            Terminator::Table(index, targets) => {
                self.push(*index);
                let mut distances: Vec<_> =
                    targets.iter().map(|&target| self.depth - self.label(block, self.landing(target))).collect();
                let default = distances.pop().unwrap_or(0);
                self.sink().br_table(distances, default);
            }
            &Terminator::Return(value) => self.emit_return(value),
            &Terminator::Exit(state) => self.jump(self.exit_labels[state]),
        }
    }

    fn go(&mut self, from: BlockId, to: BlockId, next: Option<BlockId>) {
        if Some(to) != next {
            self.jump(self.label(from, to));
        }
    }

    /// Burns fuel in memory, and leaves on the stack whether it has run out.
    pub(super) fn burn_fuel(&mut self, nodes: usize) {
        let fuel = at(address_of(&self.vm.regs.fuel));
        self.sink()
            .i32_const(0)
            .i32_const(0)
            .i32_load(fuel)
            .i32_const(fuel_for(nodes))
            .i32_sub()
            .local_tee(SCRATCH)
            .i32_store(fuel);
        self.sink().local_get(SCRATCH).i32_const(0).i32_lt_s();
    }

    pub(super) fn poll(&mut self, node: &Node) {
        let Some(found) = self.cfg.loop_at(node.block) else { return };
        let own_blocks =
            self.cfg.blocks_of(found).iter().filter(|&&block| self.cfg.loop_of[block] == self.cfg.loop_of[node.block]);
        let nodes = own_blocks.map(|&block| self.graph.blocks[block].nodes.len()).sum();
        if !self.has_local_fuel[node.block] {
            self.burn_fuel(nodes);
            return self.exit_if(node);
        }
        self.sink().local_get(FUEL).i32_const(fuel_for(nodes)).i32_sub().local_tee(FUEL).i32_const(0).i32_lt_s();
        self.hint(false);
        let fuel = at(address_of(&self.vm.regs.fuel));
        self.sink().if_(BlockType::Empty).i32_const(0).i32_const(-1).i32_store(fuel);
        self.depth += 1;
        self.jump(self.exit_label(node));
        self.close();
    }
}
