// 256 of each. A word's place is part of everyone's name, so none is ever added, moved or changed.

export const adjectives = `
  Agile Airy Alert Alpine Amber Ample Amused Ancient Aqua Arctic Ardent Artful Astral Astute Autumn Avid Azure Balmy
  Beaming Blithe Blooming Bold Bouncy Brainy Brave Breezy Bright Brisk Bronze Bubbly Buoyant Busy Calm Candid Capable
  Careful Caring Casual Cheery Chipper Chirpy Classic Clear Clever Cloudy Coastal Cobalt Comfy Cool Copper Coral
  Cordial Cosmic Cosy Crafty Crimson Crisp Crystal Curious Dainty Dancing Dapper Daring Dashing Dazzling Deft Devoted
  Dewy Diligent Dreamy Driven Dynamic Eager Earnest Elated Electric Elegant Eloquent Emerald Epic Fabled Fair Faithful
  Famous Fancy Fearless Festive Fiery Fleet Floral Fluent Fluffy Flying Focused Fresh Friendly Frosty Frugal Gallant
  Genial Gentle Gifted Glad Gleaming Gliding Glossy Glowing Golden Graceful Grand Grassy Grateful Happy Hardy Hazel
  Hearty Helpful Heroic Hidden Honest Hopeful Humble Humming Icy Indigo Inky Intrepid Ivory Jade Jaunty Jazzy Jolly
  Jovial Joyful Keen Kind Leafy Leaping Lilac Limber Lively Lofty Logical Loyal Lucid Lucky Lunar Lyrical Magic Marble
  Mellow Merry Mighty Mindful Minty Misty Modern Modest Mossy Musical Mystic Neat Neon Nifty Nimble Noble Novel Oaken
  Opal Orderly Patient Peaceful Pearly Peppy Placid Playful Plucky Poetic Poised Polar Polite Prompt Prudent Purple
  Quaint Quick Quiet Radiant Rapid Rare Ready Regal Restful Roaming Robust Rocky Rosy Roving Royal Ruby Rugged Rustic
  Sandy Savvy Scarlet Scenic Serene Sharp Shiny Silent Silver Sincere Singing Sleek Smart Smiling Snappy Snowy Snug
  Soaring Solar Solid Sonic Speedy Spry Starry Stately Steady Stellar Stormy Sturdy Subtle Sunny Swift Teal Thrifty
  Tidal Tidy Timely Tranquil Trusty Upbeat Valiant Velvet Violet Vivid Wandering Warm Wavy Wintry Wise Witty Woolly
  Worthy Zesty Zippy`

export const nouns = `
  Acorn Albatross Almond Alpaca Anchor Antelope Anvil Apricot Armadillo Arrow Aspen Atlas Aurora Avocet Badger Balloon
  Bamboo Banjo Basil Beacon Beetle Birch Biscuit Bison Blossom Bobcat Bonsai Boulder Bramble Bridge Brook Buffalo
  Bugle Cabin Cactus Canary Candle Canoe Canyon Caribou Cashew Castle Cedar Cello Cheetah Chestnut Chipmunk Cinnamon
  Cloud Clover Comet Compass Condor Cove Crane Crayon Cricket Crocus Cypress Dahlia Daisy Dolphin Domino Dove Dragon
  Drum Dune Eagle Echo Eclipse Egret Elk Elm Ember Emu Falcon Feather Fennel Fern Fiddle Finch Firefly Fjord Flamingo
  Forest Fountain Fox Galaxy Garden Garnet Gazelle Gecko Geyser Giraffe Glacier Glider Gondola Griffin Grove Guitar
  Gull Harbour Hare Harp Hawk Hedgehog Heron Horizon Ibex Ibis Iguana Impala Iris Island Ivy Jaguar Jasmine Jay
  Juniper Kayak Kestrel Kettle Kite Koala Lagoon Lantern Lark Laurel Lemur Leopard Lily Linnet Lion Llama Lobster
  Lotus Lynx Macaw Magnet Magpie Mallard Mammoth Manatee Mango Maple Marlin Marmot Meadow Meerkat Meteor Minnow Mitten
  Moose Mosaic Narwhal Nebula Newt Nutmeg Oasis Oboe Ocean Ocelot Octopus Orbit Orca Orchard Orchid Oriole Osprey
  Otter Owl Panda Panther Papaya Parrot Pebble Pecan Pelican Penguin Pepper Petal Phoenix Piano Pine Pixel Planet
  Platypus Plover Poplar Prairie Pretzel Prism Puffin Puma Pumpkin Quail Quartz Quasar Quill Quokka Rabbit Radish
  Raven Reef Reindeer Rhino Ribbon River Robin Rocket Rowan Saffron Salmon Sapling Seahorse Seal Sequoia Skylark
  Sparrow Sphinx Spruce Squirrel Starfish Starling Stork Summit Sundial Swan Tapir Teapot Tern Thimble Thistle Tiger
  Topaz Tortoise Toucan Tuba Tulip Tundra Turtle Valley Violin Volcano Waffle Walnut Walrus Warbler Willow Windmill
  Wolf Wombat Wren Yak Zebra Zephyr`
