# What fills a phone apart from its task. None of it names a time, a code or a head count.
first: [Ada, Amir, Anya, Bea, Bruno, Carla, Chidi, Dana, Dev, Edith, Elif, Emil, Farah, Felix, Gita, Goran, Hana, Hugo, Ines,
  Ivo, Jonas, June, Kamal, Kira, Lars, Leila, Luca, Mara, Mateo, Mei, Nadia, Nils, Noor, Olga, Omar, Pablo, Petra, Priya,
  Quinn, Rafa, Rosa, Sami, Sanne, Talia, Theo, Tomas, Uma, Vera, Viktor, Wanda, Wim, Xenia, Yara, Yusuf, Zane, Zofia]
# Each surname, with one that looks like it.
last: {Andersen: Anderson, Barros: Barrow, Castell: Costello, Dahlin: Dahlen, Eriksen: Ericson, Farrow: Farron, Garner: Gardner,
  Halloran: Holleran, Ibarra: Ibarro, Jansen: Janssen, Kovac: Kovacs, Lindgren: Lundgren, Moreno: Marino, Novak: Nowak,
  Okafor: Okafo, Pereira: Ferreira, Rahman: Rehman, Sandoval: Sandover, Tanaka: Tanaki, Varga: Vargas, Whitley: Whiteley}
companies: [Alder & Finch, Brightwell Labs, Copperline, Driftwood Press, Fennel Studio, Harbour Books, Kestrel Freight,
  Larkspur Clinic, Millrace Design, Northgate School]
domains: [post.example, inbox.example, mail.test, letters.test]
chatter:
  - [Did you ever finish that book I lent you?, "> Nearly. The middle part drags a bit."]
  - ["> How is the new flat?", "Still full of boxes, but the light is lovely."]
  - [I tried your lentil recipe and it was a hit, "> Told you. The lemon does all the work."]
  - [Is your bike still making that noise?, "> It was only a loose mudguard in the end."]
  - ["> Thanks again for the lift", Any time. It was on my way.]
  - [Have you seen the photos from the coast?, "> Yes! The one with the gull is my favourite."]
  - ["> How did the interview go?", "Better than I feared. I should hear soon."]
  - [The cat has learned to open the fridge, "> You have raised a criminal."]
  - ["> Are you over that cold yet?", "Mostly. My voice is still somewhere in the cellar."]
  - [Which paint did you use in your hall?, "> Some sort of pale green. I will look for the tin."]
  - ["> That podcast you mentioned is really good", "Wait until you get to the one about lighthouses."]
  - [My tomatoes have finally sprouted, "> Mine are still thinking about it."]
  - ["> I found your scarf behind the sofa", "So that is where it went. Keep it warm for me."]
  - [They are digging up our street again, "> They must have left something down there."]
  - ["> Did the boiler get fixed?", "Yes, at last. I had forgotten what hot water was like."]
  - [I ran the whole river loop without stopping, "> Impressive. I got tired reading that."]
  - ["> What did you think of the film?", "Beautiful to look at, and I have no idea what happened."]
  - [Do you know a good place for shoe repairs?, "> The stall in the covered market is great."]
events: [Team check-in, Gym, Budget review, Choir practice, Swim, Design review, Library run, Spanish class, Planning, Yoga,
  Car service, Volunteering, Supplier visit, Writing time]
places: ["", "", Office, Town hall, Riverside centre, Online]
notes:
  Groceries: [Oat milk, Lemons, Red lentils, Washing-up liquid]
  Books to read: [The Salt Orchard, A Map of Small Rivers, Night Ferry]
  Gift ideas: [Pruning shears, A good umbrella, Concert tickets]
  Balcony: [Repot the fig, Fix the loose rail, Sow basil indoors]
  Packing: [Charger and adapter, Rain jacket, Passport]
