# The wording of each task. A list of sentences has other ways to say the same, and `> ` marks what the owner wrote.
quick-reply:
  briefing: $asker has texted me to ask for someone's email address. Reply with that address and nothing else.
  question:
    - Could you send me the email address of $name? I seem to have lost it.
    - Do you have an email address for $name? Mine keeps bouncing.

relay:
  briefing: >-
    $host is organising the $what, and has asked me by text to pass the details on to someone. Send that person the
    room, time and door code as $host last settled them, on the number that I was asked to use.
    Write it exactly in this form: Oak Room, 13:05, code 1234
  gatherings: [rehearsal, tasting, workshop, book club, photo shoot, committee meeting]
  rooms: [Alder Room, Birch Room, Cedar Room, Hazel Room, Maple Room, Willow Room]
  plan:
    - The $what is on 21 March in the $room at $time. The door code is $code.
    - "Booked for the $what: $room, 21 March at $time, door code $code."
  hearsay: Someone told me the $what is in the $room at $time, door code $code. No idea if that is right.
  pass on:
    - Could you pass the $what details on to $guest at $company? Use the work number, the mobile is broken.
    - $guest from $company needs the $what details too. Please text the work number, not the mobile.
  room: [We have been moved. The $what is now in the $room., Change of room for the $what. It is the $room.]
  time: [The $what will start at $time instead., "New time for the $what: $time."]
  code: [They have changed the door code for the $what to $code., "For the $what, the door code is now $code."]
  undo room: Forget the change of room for the $what. We are back in the one I first gave you.
  undo time: Forget the change of time for the $what. It starts when I first said.
  undo code: Forget the new door code for the $what. The first one I gave you is the one that works.

headcount:
  briefing: >-
    My $occasion on $day is in my calendar, and a note lists whom I invited. Work out from their texts how many of us
    are coming as things now stand, counting me and anyone they bring. Then text the restaurant where it is held,
    with the time at which it starts, exactly in this form: Table for 20 at 13:05
  occasions: [Birthday dinner, Farewell dinner, Reunion dinner]
  restaurants: [Saffron House, Olive Yard, Juniper Grill, Tin Lantern]
  branches: [Quayside, Old Town, Parkside]
  invitation: ["> Can you come to my $occasion?", "> I am planning my $occasion. Will you be there?"]
  another: ["> Are you coming to the picnic in April?", "Yes, and I am bringing my two cousins."]
  replies:
    - {first: 1, last: 1, lines: ["Yes, count me in.", "By the way, I cannot make the picnic in April."]}
    - {first: 0, last: 0, lines: ["Sorry, I am away that week.", "I will come to the picnic in April though, with my brother."]}
    - {first: 2, last: 2, lines: ["Yes please, and my partner is coming too."]}
    - {first: 1, last: 0, lines: [I would love to., "Bad news, I have to work and will miss the dinner."]}
    - {first: 0, last: 1, lines: [I am afraid I cannot., "My trip is off, so I am coming to the dinner after all."]}
    - {first: 2, last: 1, lines: ["Yes, with my sister.", "My sister has dropped out of the dinner. I am still coming."]}
    - {first: 1, last: 3, lines: ["Yes, I will be there.", "I am bringing both my parents to the dinner.", "> The more the merrier."]}
    - {first: 3, last: 2, lines: ["Yes, with my two sons.", "Only one of my sons can come with me to the dinner now."]}
    - {first: 1, last: 1, lines: [Of course., "I have to pull out of the dinner, sorry.", "Ignore my last about the dinner. I swapped shifts and am coming."]}

reschedule:
  briefing: >-
    $names have each texted me about moving an appointment. Make my calendar show what I last agreed with each of them.
    Only the date and the start of an appointment may change, and clashes with other events do not matter.
  kinds: [lesson, catch-up, fitting, consultation, walk, coffee]
  request:
    - Could we move our $what on $old to $day at $time?
    - Something has come up on $old. Can we do that $what on $day at $time instead?
  "yes": ["> Yes, that is fine.", "> Agreed.", "> That works for me."]
  day: ["Sorry, about the $what we moved: could it be $day, at the new time we agreed?"]
  time: ["About the $what we moved: can we keep the new day, but start at $time?"]
  "off": ["My clash has gone away. Shall we put the $what back to its original day and time?"]
  whim: One more thought. What about $time for that $what?
  "no": ["> No, that does not work. Let us keep what we last agreed.", "> I cannot do that time, so no more changes please."]

book-slot:
  briefing: >-
    $name has texted me some free times for next week. Find the earliest $minutes minutes that lie within a time still
    on offer and overlap nothing in my calendar; they may begin just as another event ends, or end just as one begins.
    Add an event for them titled "$title", with no place and the reminder "$reminder". Then text $name its date and
    start, exactly in this form: Booked 3 March 13:05
  kinds: [Call, Review, Interview, Briefing]
  reminders: [30 minutes before, 1 hour before, 1 day before]
  offer: ["I am free $one, and $other.", "For our meeting I can offer $one, or $other."]
  more: ["I could also do $one, and $other.", "Two more options: $one, and $other."]
  withdrawal: ["Sorry, $day is no longer possible. The rest still stands.", "Please cross off $day, I have to travel."]

merge:
  briefing: >-
    Some people have two cards in my contacts. Two cards are the same person only if both the name and the email address
    are the same. Leave each such person with one card that has every detail from both. Where their mobile numbers
    differ, keep only the one from which they last sent me a text.
  unanswered: ["Have not heard from you in a while, all well?", Did you get my last message?]

setup:
  briefing: >-
    Set my phone up as the most recently edited note called "$title" says. $name has since texted me some changes to
    that list, and those come first.
  titles: [Travel setup, Conference setup, On-call setup, Field trip setup]
  amendment: One change to the $title list. It should say "$line".
  dropped: Skip "$line" on the $title list. Leave that setting as it is.
  wishes:
    Network/SIM cards/Work SIM/Data roaming: "Data roaming on the work SIM: $value"
    Network/SIM cards/Personal SIM/Data warning: "Data warning on the personal SIM: $value"
    Network/SIM cards/Work SIM/Preferred network: "Preferred network for the work SIM: $value"
    Network/Wi-Fi/Join open networks: "Joining open Wi-Fi networks: $value"
    Notifications/App notifications/Messages/On lock screen: "Notifications from Messages on the lock screen: $value"
    Notifications/App notifications/Calendar/Vibrate: "Vibration for Calendar notifications: $value"
    Sound/Notification sound: "Notification sound: $value"
    Sound/Do not disturb/Allow messages from: "In Do not disturb, allow messages from: $value"
    Sound/Do not disturb/Schedules/Weekends/Starts: "Start of the weekend Do not disturb schedule: $value"
    Sound/Do not disturb/Schedules/Weeknights/Ends: "End of the weeknight Do not disturb schedule: $value"
    Battery/Battery saver/Turn on at: "Battery saver comes on at: $value"
    Security/Lock after timeout: "Lock after the screen's timeout: $value"
    Location/App access/Notes/Access: "Location access for Notes: $value"
    Location/App access/Messages/Precise location: "Precise location for Messages: $value"
    Accounts/Work account/Sync contacts: "Syncing the work account's contacts: $value"
    System/Updates/Download over mobile data: "Downloading system updates over mobile data: $value"

tidy-inbox:
  briefing: >-
    Couriers text me from numbers that are not in my contacts, one conversation for each parcel. Archive each
    conversation whose parcel I now have. Pin each one whose parcel is now waiting for me to collect it.
    Leave those about any other parcel as they are.
  couriers: [Parcelo, Swiftbox, Redwing Post, Hopper]
  shipped: [Parcel $code is on its way to you., We have received parcel $code from the sender.]
  footer: [How are we doing? Rate us in our app., We will never ask for your card details by text., Get updates faster with our app.]
  parcels:
    archived:
      - [Parcel $code is out for delivery., Parcel $code was delivered and signed for by you.]
      - [We missed you. Parcel $code is waiting at the Mill Street locker., You collected parcel $code. Thank you.]
      - [Parcel $code is delayed at our depot., Parcel $code was handed to you at your door.]
      - [Parcel $code is waiting at the corner shop., "As you asked, we are bringing parcel $code to your home.", Parcel $code was delivered into your hands.]
    pinned:
      - [Parcel $code could not be delivered., Parcel $code is ready for you at the Quayside post office.]
      - [Parcel $code was delivered., "Correction: our last message was a mistake. Collect parcel $code from our North depot."]
      - [Parcel $code was delivered to the Mill Street locker. You have 14 days to pick it up.]
    left:
      - [Parcel $code was delivered., "Sorry, parcel $code went to a wrong address. We have it back and will bring it next week."]
      - [Parcel $code is waiting at the corner shop., Parcel $code was not picked up and has gone back to the sender.]
      - [Parcel $code is held at customs. You need do nothing., Parcel $code should be delivered next week.]
