package minecraft;

import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.worker.Together;
import dev.meshkeep.worker.Worker;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import net.minestom.server.MinecraftServer;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.CommandContext;
import net.minestom.server.command.builder.arguments.Argument;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.coordinate.Point;
import net.minestom.server.entity.Player;
import net.minestom.server.event.GlobalEventHandler;
import net.minestom.server.event.item.ItemDropEvent;
import net.minestom.server.event.player.PlayerBlockBreakEvent;
import net.minestom.server.event.player.PlayerBlockPlaceEvent;
import net.minestom.server.item.ItemStack;

/** What players do. Goods leave an avatar and enter a message in one save, so a crash neither doubles nor loses them. */
final class Actions {
    private static final Argument<String> NAME = ArgumentType.Word("player");
    private static final Argument<Integer> GOLD = ArgumentType.Integer("gold").min(1);
    private static final Argument<Integer> COUNT = ArgumentType.Integer("items").between(0, 64);
    private static final Argument<String[]> NOTE = ArgumentType.StringArray("note").setDefaultValue(new String[0]);

    private final Worker mesh;
    private final Players players;

    Actions(Worker mesh, Players players) {
        this.mesh = mesh;
        this.players = players;
    }

    void register(GlobalEventHandler events) {
        command("pay", "<player> <gold>", this::pay, NAME, GOLD);
        command("mail", "<player> <how many of the item in your hand> [note]", this::mail, NAME, COUNT, NOTE);
        command("top", "", (avatar, _) -> top(avatar.player()));
        events.addListener(ItemDropEvent.class, event -> event.setCancelled(true));
        events.addListener(PlayerBlockPlaceEvent.class, event -> {
            event.setCancelled(true);
            ItemStack item = event.getPlayer().getItemInHand(event.getHand());
            players.act(event.getPlayer(), avatar -> place(avatar, event, item));
        });
        events.addListener(PlayerBlockBreakEvent.class, event -> {
            event.setCancelled(true);
            Point at = event.getBlockPosition();
            Plot.Break dig = new Plot.Break(Plot.spotOf(at));
            players.act(event.getPlayer(), avatar -> save(avatar, "", tx -> tx.send(plotOf(at), Plot.BREAK, dig)));
        });
    }

    private void place(Avatar avatar, PlayerBlockPlaceEvent event, ItemStack item) {
        Player player = avatar.player();
        ItemStack inHand = player.getItemInHand(event.getHand());
        if (!inHand.isSimilar(item)) return;
        Point at = event.getBlockPosition();
        Plot.Place place = new Plot.Place(Plot.spotOf(at), event.getBlock().state(), Stack.of(item.withAmount(1)));
        save(avatar, "", tx -> {
            player.setItemInHand(event.getHand(), inHand.consume(1));
            tx.send(plotOf(at), Plot.PLACE, place);
        });
    }

    private void pay(Avatar avatar, CommandContext arguments) {
        int gold = arguments.get(GOLD);
        if (gold > avatar.gold) throw new IllegalArgumentException("You have only %d gold.".formatted(avatar.gold));
        String to = arguments.get(NAME);
        var parcel = new Avatar.Parcel(gold, Optional.empty(), "%s paid you %d gold.".formatted(avatar.name, gold));
        save(avatar, "You paid %s %d gold.".formatted(to, gold), tx -> {
            avatar.gold -= gold;
            tx.send(Avatar.keyOf(to), Avatar.PARCEL, parcel);
        });
    }

    private void mail(Avatar avatar, CommandContext arguments) {
        Player player = avatar.player();
        ItemStack inHand = player.getItemInMainHand();
        int count = arguments.get(COUNT);
        if (count > (inHand.isAir() ? 0 : inHand.amount())) throw new IllegalArgumentException("You hold too few.");
        Optional<Stack> items = count == 0 ? Optional.empty() : Optional.of(Stack.of(inHand.withAmount(count)));
        String what = items.map(stack -> count + " " + stack.item()).orElse("a letter");
        String note = "%s mailed you %s. %s".formatted(avatar.name, what, String.join(" ", arguments.get(NOTE)));
        String to = arguments.get(NAME);
        save(avatar, "You mailed %s %s.".formatted(to, what), tx -> {
            if (count > 0) player.setItemInMainHand(inHand.consume(count));
            tx.send(Avatar.keyOf(to), Avatar.PARCEL, new Avatar.Parcel(0, items, note.strip()));
        });
    }

    private void top(Player player) {
        mesh.query(EntityQuery.of("player").sortDescending("gold").select("gold").limit(10))
                .then(page -> player.sendMessage(page.rows().stream()
                        .map(row -> row.name() + " " + row.getLong("gold"))
                        .collect(Collectors.joining(", ", "The richest: ", ""))))
                .otherwise(_ -> player.sendMessage("The list is not to be had just now."));
    }

    /** The receipt comes only once the save is stored. */
    private void save(Avatar avatar, String receipt, Consumer<Together> change) {
        Player player = avatar.player();
        mesh.together("play", List.of(avatar), change).then(_ -> {
            if (!receipt.isEmpty()) player.sendMessage(receipt);
        });
    }

    private void command(String name, String usage, BiConsumer<Avatar, CommandContext> action, Argument<?>... arguments) {
        Command command = new Command(name);
        command.setDefaultExecutor((sender, _) -> sender.sendMessage("/" + name + " " + usage));
        command.addSyntax((sender, given) -> {
            if (sender instanceof Player player) players.act(player, avatar -> action.accept(avatar, given));
        }, arguments);
        MinecraftServer.getCommandManager().register(command);
    }

    private static String plotOf(Point block) {
        return Plot.keyOf(block.chunkX(), block.chunkZ());
    }
}
